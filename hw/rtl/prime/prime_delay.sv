// A delay line with no reset, so that a long one maps to shift registers.
module prime_delay #(
    parameter int unsigned Bits     = 8,
    parameter int unsigned Cycles   = 3,
    // Ends the line in flip-flops, since a shift register is too slow to drive a wide adder.
    parameter bit          ForAdder = 1'b0
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic            clk_i,   // idle when Cycles is 0
    // verilator lint_on UNUSEDSIGNAL
    input  logic [Bits-1:0] data_i,
    output logic [Bits-1:0] data_o
);
  for (genvar i = 0; i <= Cycles; i++) begin : g_stage
    logic [Bits-1:0] data;
    if (i == 0) begin : g_input
      assign data = data_i;
    end else if (ForAdder && i == Cycles) begin : g_flip_flop
      (* keep *) always_ff @(posedge clk_i) data <= g_stage[i-1].data;
    end else begin : g_register
      always_ff @(posedge clk_i) data <= g_stage[i-1].data;
    end
  end

  assign data_o = g_stage[Cycles].data;
endmodule
