// The profile's multiplier. A Montgomery product of unsigned operands leaves Latency cycles after
// they came. toolchain/prime/multipliers.py says what each kind computes, and how often it may
// start.
module prime_multiplier
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter logic [127:0] Kind = "serial",
    parameter int unsigned ModulusBits = 381,
    parameter int unsigned Width       = 408,
    parameter int unsigned Latency     = 234,
    parameter int unsigned Address     = 0             // of its constants in the image
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  logic                    valid_i,
    input  image_word_t             image_i,
    input  logic        [Width-1:0] a_i,
    input  logic        [Width-1:0] b_i,
    output logic        [Width-1:0] result_o
);
  localparam int unsigned Least = Kind == "serial" ? serial_latency(Width) : KaratsubaCycles;

  if (Latency < Least) begin : g_check_latency
    $error("this multiplier needs %0d cycles", Least);
  end
  if (ModulusBits > (serial_word_count(Width) - 1) * WordBits) begin : g_check_modulus
    $error("the modulus is too wide for the MMM core");
  end

  logic [Width-1:0] result;

  if (Kind == "serial") begin : g_serial
    prime_serial #(
        .Width  (Width),
        .Address(Address)
    ) u_serial (
        .*,
        .start_i (valid_i),
        .result_o(result)
    );
  end else if (Kind == "karatsuba") begin : g_karatsuba
    prime_karatsuba #(
        .Width  (Width),
        .Address(Address)
    ) u_karatsuba (
        .*,
        .result_o(result)
    );
  end else begin : g_unknown
    $error("there is no such multiplier");
  end

  prime_delay #(
      .Bits  (Width),
      .Cycles(Latency - Least)
  ) u_slack (
      .clk_i,
      .data_i(result),
      .data_o(result_o)
  );
endmodule
