// Whatever the engine does, a request gets one reply in bounded time, which has its tag and fits a
// slot.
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

`ifndef in_time
`ALWAYS(!reply_valid_o || f_words < 2 ** ReplyAddrBits)
`ALWAYS(!reply_valid_o || f_words != 1 || reply_o.word[3:0] == f_tag)
`PAST(f_was_free, reply_free_i)
`ALWAYS(!reply_valid_o || f_words != '0 || f_was_free)
`else
// The runner stalls in a cycle in which it moves no word of a request, and no neighbour holds it up.
// A request's stalls come to at most its limit for an engine that is still busy, the limit again for
// its own run, and 11 cycles. Its words are finitely many, so its reply comes.
logic f_stalls;
logic [33:0] f_limit;
assign f_stalls = f_requests != f_replies || (request_valid_i && reply_free_i && !request_ready_o);
`COUNT(f_stalled, 34, f_stalls, f_reply_ends)
always_ff @(posedge clk_i) begin
  if (f_take && f_position == 3'd2) f_limit <= 34'(bounds.limit) << LimitShift;
  if (!f_live) f_limit <= '0;
end
`ALWAYS(f_stalled <= 2 * f_limit + 11)

// For the induction: the stalls so far in each state.
logic f_in_time;
assign f_in_time = 34'(cycles_q) <= f_limit || (34'(cycles_q) == f_limit + 1 && expired_q);
`ALWAYS(f_limit[33:32] == '0 && f_limit[LimitShift-1:0] == '0)
`ALWAYS(state_q <= PutOutcome && f_position <= 3'd3)
`ALWAYS(state_q < PutHead || f_limit[31:LimitShift] == limit_q)
`ALWAYS(f_position == (state_q < PutHead ? 3'(state_q) : state_q <= Finish ? 3'd3 : 3'd0))
`ALWAYS((f_requests != f_replies) == (state_q > Finish || f_reply_ends))
`ALWAYS(!f_reply_ends || state_q == TakeTag)
`ALWAYS(!(state_q inside {[TakeControl : Recipe], Start}) || cycles_q == '0)
`ALWAYS(state_q > PutHead || f_reply_ends || f_stalled == '0)
`ALWAYS(state_q != PutTag || f_stalled <= 1)
`ALWAYS(state_q != Recipe || f_stalled <= 2)
`ALWAYS(state_q != Await || (f_in_time && f_stalled <= 34'(cycles_q) + 3))
`ALWAYS(state_q != Start || f_stalled <= f_limit + 5)
`ALWAYS(state_q != Run || (f_in_time && f_stalled <= f_limit + 34'(cycles_q) + 7 - 34'(started_q)))
`ALWAYS(!started_q || state_q == TakeTag || (state_q == Run && cycles_q == '0))
`ALWAYS(!(state_q inside {Finish, PutCycles}) || f_stalled <= 2 * f_limit + 9)
`ALWAYS(state_q != PutOutcome || f_stalled <= 2 * f_limit + 10)
`endif
`endif
