// The register file, in LUT RAM, and the two sums that every instruction starts from.
module binary_registers #(
    parameter int M = 163,
    parameter int Registers = 32,
    parameter bit Guarded = 1'b0,
    localparam int Bits = $clog2(Registers)
) (
    input  logic            clk_i,
    input  logic            clear_i,   // of the sums; the file is cleared by writing to it
    input  logic            write_i,
    input  logic [Bits-1:0] target_i,
    input  logic [   M-1:0] value_i,
    input  logic            read_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,
    input  logic [Bits-1:0] c_i,
    input  logic [Bits-1:0] e_i,
    input  logic            one_i,
    output logic [   M-1:0] left_o,    // a + b + one, from the cycle after read_i
    output logic [   M-1:0] right_o,   // c + e
    output logic            damaged_o
);
  logic [M-1:0] file[Registers];

  always_ff @(posedge clk_i) begin
    if (write_i) file[target_i] <= value_i;
    if (clear_i) begin
      left_o  <= '0;
      right_o <= '0;
    end else if (read_i) begin
      left_o  <= file[a_i] ^ file[b_i] ^ M'(one_i);
      right_o <= file[c_i] ^ file[e_i];
    end
  end

  // Each register has a parity bit, and those of a sum's terms add up to the sum's.
  if (Guarded) begin : g_guard
    logic parities[Registers], left_parity_q, right_parity_q;

    always_ff @(posedge clk_i) begin
      if (write_i) parities[target_i] <= ^value_i;
      if (clear_i) {left_parity_q, right_parity_q} <= '0;
      else if (read_i) begin
        left_parity_q  <= parities[a_i] ^ parities[b_i] ^ one_i;
        right_parity_q <= parities[c_i] ^ parities[e_i];
      end
      damaged_o <= ^{left_o, left_parity_q} || ^{right_o, right_parity_q};
    end
  end else begin : g_unguarded
    assign damaged_o = 1'b0;
  end
endmodule
