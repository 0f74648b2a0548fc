// A skid buffer: a stream passes at a beat each cycle, with a register on every path through it.
module shell_skid #(
    parameter int unsigned Width = 33
) (
    input logic clk_i,
    input logic rst_i,

    input  logic             in_valid_i,
    output logic             in_ready_o,   // Low during a reset, so that nothing is taken and lost.
    input  logic [Width-1:0] in_data_i,
    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o
);
  logic held_q;
  logic [Width-1:0] spare_q;

  assign in_ready_o = !held_q && !rst_i;

  always_ff @(posedge clk_i) begin
    if (!out_valid_o || out_ready_i) begin
      out_valid_o <= held_q || in_valid_i;
      if (held_q) out_data_o <= spare_q;
      else if (in_valid_i) out_data_o <= in_data_i;
      held_q <= 1'b0;
    end else if (in_valid_i) held_q <= 1'b1;
    if (in_valid_i && !held_q) spare_q <= in_data_i;

    if (rst_i) {out_valid_o, held_q} <= '0;
  end

`ifdef FORMAL
  `include "shell_skid.svh"
`endif
endmodule
