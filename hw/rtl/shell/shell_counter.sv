// Adds up steps in 64 bits. The host reads a snapshot, so that the two halves of a count belong
// together without a read having a side effect.
module shell_counter (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        add_i,
    input  logic [31:0] step_i,
    input  logic        snapshot_i,
    output logic [63:0] count_o
);
  logic [63:0] count_q;

  always_ff @(posedge clk_i) begin
    if (add_i) count_q <= count_q + 64'(step_i);
    if (snapshot_i) count_o <= count_q;
    if (rst_i) {count_q, count_o} <= '0;
  end
endmodule
