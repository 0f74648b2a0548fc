// Whatever the engine does, a request gets one reply, which has its tag and fits a slot.
`ifdef PROVE_shell_runner
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic f_take, f_request_ends, f_reply_ends;
logic [2:0] f_position;  // In the request. It stops at the payload.
logic [3:0] f_tag;
assign f_take = request_valid_i && request_ready_o;
assign f_request_ends = f_take && request_i.last;
assign f_reply_ends = reply_valid_o && reply_o.last;

always_ff @(posedge clk_i) begin
  if (f_take && f_position != 3'd3) f_position <= f_position + 1'b1;
  if (f_take && f_position == '0) f_tag <= request_i.word[3:0];
  if (!f_live || f_request_ends) f_position <= '0;
end

`COUNT(f_requests, 2, f_request_ends)
`COUNT(f_replies, 2, f_reply_ends)
`COUNT(f_words, ReplyAddrBits + 1, reply_valid_o, f_reply_ends)
// The dealer sends three words of header, and the largest recipe is under half of the least slot.
`GIVEN(f_position == 3'd3 || !request_i.last)
`GIVEN(f_position != 3'd2 || bounds.recipe < 2 ** (ReplyAddrBits - 1))
`ALWAYS(2'(f_requests - f_replies) <= 2'd1)
`ALWAYS(!f_reply_ends || f_requests != f_replies)
`ALWAYS(!reply_valid_o || f_words < 2 ** ReplyAddrBits)
`ALWAYS(!reply_valid_o || f_words != 1 || reply_o.word[3:0] == f_tag)
`PAST(f_was_free, reply_free_i)
`ALWAYS(!reply_valid_o || f_words != '0 || f_was_free)
`endif
