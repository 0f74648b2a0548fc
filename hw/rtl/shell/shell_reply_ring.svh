// A reply is written only over zeros, and only released lines are zeroed.
`ifdef PROVE_shell_reply_ring
`include "shell_proof.svh"
`BEGINS_WITH(clearing_i)
localparam int unsigned Words = Lanes << RowBits;
logic [18:0] f_wiped, f_used;
assign f_wiped = 19'(wiped_q) << LaneBits;
assign f_used  = words_q - f_wiped;

// shell_session's proof shows that clearing lasts until every row has been written with zeros.
for (genvar word = 0; word < Words; word++) begin : gen_f_words
  logic [31:0] stored, next;
  assign stored = u_ram.rows[word/Lanes][32*(word%Lanes)+:32];
  assign next   = write_q[word%Lanes] && write_addr_q == word / Lanes ? word_q : stored;
  `GIVEN(f_was_live || stored == '0)
  `ALWAYS(19'(word - f_wiped) % Words < f_used || next == '0)
  `ALWAYS(!take || words_q % Words != word || next == '0)
end

`PAST(f_released, released_i)
`ALWAYS(19'(words_q - {f_wiped[18:4], 4'd0}) <= Words && f_used <= Words)
`ALWAYS(position_t'(written_o - f_wiped[18:4]) <= position_t'(words_q[18:4] - f_wiped[18:4]))
`ALWAYS(!wiping_o || (f_wiped[18:4] != words_q[18:4] && f_wiped[18:4] != f_released))
`endif
