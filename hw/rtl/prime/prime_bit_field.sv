// Bits Low and up of an integer whose limb k comes in cycle k, all in one later cycle.
module prime_bit_field #(
    parameter int unsigned Limbs = 16,
    parameter int unsigned Bits  = 50,  // of a limb
    parameter int unsigned Low   = 43,
    parameter int unsigned Size  = 43,
    parameter int unsigned Cycle = 1
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic            clk_i,           // a field above the last limb is 0
    input  logic [Bits-1:0] limbs_i[Limbs],  // at most two are read
    // verilator lint_on UNUSEDSIGNAL
    output logic [Size-1:0] field_o
);
  for (genvar k = Low / Bits; k <= (Low + Size - 1) / Bits; k++) begin : g_limb
    localparam int unsigned First = Low > k * Bits ? Low : k * Bits;
    localparam int unsigned Count = (Low + Size < (k + 1) * Bits ? Low + Size : (k + 1) * Bits) - First;

    if (k >= Limbs) begin : g_above
      assign field_o[First-Low+:Count] = '0;
    end else if (k > Cycle) begin : g_check
      $error("the limb has not come by then");
    end else begin : g_within
      prime_delay #(
          .Bits  (Count),
          .Cycles(Cycle - k)
      ) u_delay (
          .clk_i,
          .data_i(limbs_i[k][First-k*Bits+:Count]),
          .data_o(field_o[First-Low+:Count])
      );
    end
  end
endmodule
