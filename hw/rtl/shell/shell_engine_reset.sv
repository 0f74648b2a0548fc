// The root of the reset tree on the engines' clock, and a beat by which to count its cycles.
module shell_engine_reset #(
    parameter int unsigned SlotWords = 4096  // The largest slot.
) (
    input  logic clk_i,
    input  logic clear_i,    // From the bus's clock. It stays high until cleared_o is.
    output logic cleared_o,
    output logic rst_o,
    output logic beat_o      // Changes every 32 cycles.
);
  // The reset lasts 256 cycles. The slots then zero themselves, and the rest covers the tree.
  localparam logic [13:0] Cycles = 14'(256 + SlotWords + 32);

  logic clear;
  logic [13:0] count_q;
  logic [5:0] cycles_q;

  shell_synchroniser u_clear (
      .clk_i,
      .level_i(clear_i),
      .level_o(clear)
  );

  always_ff @(posedge clk_i) begin
    cycles_q <= cycles_q + 1'b1;
    if (!cleared_o) count_q <= count_q + 1'b1;
    if (count_q == Cycles) cleared_o <= 1'b1;
    if (!clear) {count_q, cleared_o} <= '0;
    rst_o <= clear && count_q[13:8] == '0;
  end

  assign beat_o = cycles_q[5];
endmodule
