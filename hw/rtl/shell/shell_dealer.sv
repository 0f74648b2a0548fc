// Cuts the host's words into frames, and addresses each to its engine. A frame's last beat, without
// which no engine sees it, is sent only if its tag, length and checksum are right. The first bad
// frame halts the dealer, since nothing after it can be trusted.
module shell_dealer
  import shell_pkg::*;
  import shell_stream_pkg::*;
#(
    parameter int unsigned Engines  = 1,
    parameter int unsigned SlotBits = 11
) (
    input logic        clk_i,
    input logic        rst_i,
    input logic [15:0] session_i,

    input  logic          in_valid_i,
    output logic          in_ready_o,
    input  logic   [31:0] in_word_i,
    output logic          out_valid_o,
    input  logic          out_ready_i,
    output dealt_t        out_dealt_o,

    output logic [10:0] frames_o,
    output logic [ 2:0] error_o
);
  localparam logic [31:0] Present = ~(~32'd0 << Engines);

  typedef enum logic [2:0] {
    Tag,
    Control,
    Body,
    Checksum,
    Commit,
    Pad,
    Halted
  } state_e;

  state_e state_q;
  logic [11:0] left_q;  // The words between this one and the checksum.
  logic [3:0] offset_q;  // Within the line.
  logic [4:0] engine_q;
  logic wrong_tag_q, too_long_q, wrong_sum_q;

  tag_t tag;
  control_t control;
  logic [31:0] checksum;
  logic forwards, sound, ready, take;
  dealt_t dealt;

  assign {tag, control} = {2{in_word_i}};
  assign forwards = state_q inside {Tag, Control, Body};
  assign sound = !wrong_tag_q && !too_long_q && !wrong_sum_q;
  assign in_ready_o = forwards ? ready : state_q == Checksum || state_q == Pad;
  assign take = in_valid_i && in_ready_o;

  assign dealt.engine = state_q == Tag ? tag.engine : engine_q;
  assign dealt.beat = forwards ? {1'b0, in_word_i} : {1'b1, 32'd0};

  shell_skid #(
      .Width($bits(dealt_t))
  ) u_out (
      .in_valid_i(sound && (forwards ? in_valid_i : state_q == Commit)),
      .in_ready_o(ready),
      .in_data_i (dealt),
      .out_data_o(out_dealt_o),
      .*
  );

  shell_checksum u_checksum (
      .clk_i,
      .clear_i(rst_i || state_q == Commit),
      .valid_i(take && forwards),
      .data_i(in_word_i),
      .checksum_o(checksum)
  );

  always_ff @(posedge clk_i) begin
    if (take) offset_q <= 4'(increment(20'(offset_q)));
    case (state_q)
      Tag:
      if (take) begin
        engine_q <= tag.engine;
        wrong_tag_q <= tag.session != session_i || tag.frame != frames_o || !Present[tag.engine];
        state_q <= Control;
      end
      Control:
      if (take) begin
        left_q <= control.length;
        // More than a slot less its four words of framing.
        too_long_q <= control.length >> SlotBits != '0 ||
            (control.length[SlotBits-1:2] == '1 && control.length[1:0] != '0);
        state_q <= Body;
      end
      Body:
      if (take) begin
        left_q <= 12'(decrement(20'(left_q)));
        if (left_q == '0) state_q <= Checksum;
      end
      Checksum:
      if (take) begin
        wrong_sum_q <= in_word_i != checksum;
        state_q <= Commit;
      end
      Commit:
      if (ready && sound) begin
        frames_o <= frames_o + 1'b1;
        state_q  <= offset_q == '0 ? Tag : Pad;
      end
      Pad: if (take && offset_q == '1) state_q <= Tag;
      default: ;
    endcase

    if (!sound) state_q <= Halted;
    if (wrong_sum_q) error_o <= ErrorChecksum;
    if (too_long_q) error_o <= ErrorLength;
    if (wrong_tag_q) error_o <= ErrorTag;

    if (rst_i) begin
      state_q <= Tag;
      {offset_q, frames_o, error_o, wrong_tag_q, too_long_q, wrong_sum_q} <= '0;
    end
  end

  logic unused_control;
  assign unused_control = ^{control.command, control.unused_28, control.loads, control.continues};

`ifdef FORMAL
  `include "shell_dealer.svh"
`endif
endmodule
