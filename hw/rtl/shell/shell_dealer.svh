// A frame is completed only with the right tag and checksum, and never outgrows a slot.
`ifdef PROVE_shell_dealer
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic f_sends, f_ends, f_tag_right, f_sum_right;
assign f_sends = u_out.in_valid_i && ready;
assign f_ends  = f_sends && dealt.beat.last;

`COUNT(f_frames, 11, f_ends)
`COUNT(f_beats, SlotBits + 1, f_sends, f_ends)
always_ff @(posedge clk_i) begin
  if (f_sends && f_beats == '0) begin
    f_tag_right <= tag.session == session_i && tag.frame == f_frames && tag.engine < Engines;
  end
  if (take) f_sum_right <= in_word_i == checksum;
end
`ALWAYS(!f_ends || (f_tag_right && f_sum_right && error_o == ErrorNone))
`ALWAYS(!f_sends || f_beats < 2 ** SlotBits)
`ALWAYS(frames_o == f_frames)
`ALWAYS(!f_sends || f_beats != '0 || offset_q == '0)

// For the induction.
`ALWAYS(state_q <= Halted && (!sound || (state_q != Halted && error_o == ErrorNone)))
`ALWAYS(!sound || state_q != Tag || offset_q == '0)
`ALWAYS(!sound || (state_q inside {Tag, Pad} ? f_beats == '0 : f_tag_right && f_beats != '0))
`ALWAYS(!sound || state_q != Control || f_beats == 1)
`ALWAYS(!sound || state_q != Body || f_beats + left_q + 2 <= 2 ** SlotBits)
`ALWAYS(!sound || !(state_q inside {Checksum, Commit}) || f_beats < 2 ** SlotBits)
`ALWAYS(!sound || state_q != Commit || f_sum_right)
`endif
