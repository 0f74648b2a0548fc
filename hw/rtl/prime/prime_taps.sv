// A delay line for control, with a tap after each cycle. A parity bit travels with the word.
module prime_taps #(
    parameter int unsigned Bits   = 38,
    parameter int unsigned Cycles = 25
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] data_i,
    output logic [Bits-1:0] taps_o[Cycles+1],
    output logic            damaged_o
);
  for (genvar t = 0; t <= Cycles; t++) begin : g_tap
    logic [Bits:0] word;

    if (t == 0) begin : g_input
      assign word = {^data_i, data_i};
    end else begin : g_register
      always_ff @(posedge clk_i) word <= g_tap[t-1].word;
    end

    assign taps_o[t] = word[Bits-1:0];
  end

  always_ff @(posedge clk_i) damaged_o <= ^g_tap[Cycles].word;
endmodule
