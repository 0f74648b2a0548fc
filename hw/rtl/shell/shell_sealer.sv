// Ends each reply with its checksum and zeros up to a whole line, and reports what the frame cost.
module shell_sealer
  import shell_pkg::*;
  import shell_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  beat_t        in_beat_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic  [31:0] out_word_o,

    output logic [10:0] frames_o,
    output logic        answered_o,
    output logic [31:0] cycles_o,
    output logic [11:0] pairings_o
);
  typedef enum logic [1:0] {
    Body,
    Checksum,
    Pad
  } state_e;

  state_e state_q;
  logic [3:0] offset_q;  // Within the line.
  outcome_t outcome_q;
  logic [31:0] checksum;
  logic valid, ready, take;

  assign in_ready_o = state_q == Body && ready;
  assign take = in_valid_i && in_ready_o;
  assign valid = in_valid_i || state_q != Body;
  assign pairings_o = outcome_q.pairings;

  shell_checksum u_checksum (
      .clk_i,
      .clear_i(rst_i || (state_q == Checksum && ready)),
      .valid_i(take),
      .data_i(in_beat_i.word),
      .checksum_o(checksum)
  );

  shell_skid #(
      .Width(32)
  ) u_out (
      .in_valid_i(valid),
      .in_ready_o(ready),
      .in_data_i (state_q == Body ? in_beat_i.word : state_q == Checksum ? checksum : '0),
      .out_data_o(out_word_o),
      .*
  );

  always_ff @(posedge clk_i) begin
    answered_o <= take && in_beat_i.last;
    if (take) {cycles_o, outcome_q} <= {outcome_q, in_beat_i.word};
    if (valid && ready) offset_q <= 4'(increment(20'(offset_q)));
    if (take && in_beat_i.last) state_q <= Checksum;
    if (state_q != Body && ready) begin
      state_q <= offset_q == '1 ? Body : Pad;
      if (offset_q == '1) frames_o <= frames_o + 1'b1;
    end
    if (rst_i) begin
      state_q <= Body;
      {offset_q, frames_o} <= '0;
    end
  end

`ifdef FORMAL
  `include "shell_sealer.svh"
`endif
endmodule
