// Brings a level, or a Gray-coded count, from a register on another clock. The boards' constraints
// find these crossings by the name `caught_q`.
module shell_synchroniser #(
    parameter int unsigned Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] level_i,
    output logic [Width-1:0] level_o
);
  (* async_reg = "true" *) logic [Width-1:0] caught_q, settled_q;

  always_ff @(posedge clk_i) {settled_q, caught_q} <= {caught_q, level_i};
  assign level_o = settled_q;
endmodule
