// Turns an AXI address channel into the address of each beat, with no gap between bursts.
module shell_burst
  import shell_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [15:0] id_i,
    input  logic [18:0] addr_i,
    input  logic [ 7:0] len_i,
    input  logic [ 2:0] size_i,

    output logic        beat_valid_o,
    input  logic        beat_ready_i,
    output logic [15:0] beat_id_o,
    output logic [18:0] beat_addr_o,
    output logic        beat_last_o
);
  logic valid, takes;
  logic [15:0] id;
  logic [18:0] addr;
  logic [7:0] len, left_q;
  logic [2:0] size;
  logic [5:0] within_q;  // The address bits that lie within one beat.

  assign takes = !beat_valid_o || (beat_ready_i && beat_last_o);

  shell_skid #(
      .Width(16 + 19 + 8 + 3)
  ) u_port (
      .clk_i,
      .rst_i,
      .in_valid_i (valid_i),
      .in_ready_o (ready_o),
      .in_data_i  ({id_i, addr_i, len_i, size_i}),
      .out_valid_o(valid),
      .out_ready_i(takes),
      .out_data_o ({id, addr, len, size})
  );

  always_ff @(posedge clk_i) begin
    if (takes) begin
      {beat_valid_o, beat_id_o, beat_addr_o, left_q} <= {valid, id, addr, len};
      beat_last_o <= len == '0;
      within_q <= ~(6'h3f << size);
    end else if (beat_ready_i) begin
      // No burst crosses 4 KiB.
      beat_addr_o[11:0] <= 12'(increment(20'(beat_addr_o[11:0]) | 20'(within_q)));
      left_q <= 8'(decrement(20'(left_q)));
      beat_last_o <= left_q == 8'd1;
    end
    if (rst_i) beat_valid_o <= 1'b0;
  end
endmodule
