// No frame is lost or repeated, and a slot is all zeros before it is used again.
`ifdef PROVE_shell_slots
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
`COUNT(f_in, 4, take)
`COUNT(f_out, 4, out_valid_o && out_ready_i)
`COUNT(f_length, AddrBits, take, take && in_beat_i.last)
`GIVEN(in_beat_i.word[4:0] == {in_beat_i.last, f_in})
`GIVEN(f_length != '1 || in_beat_i.last)
`ALWAYS(!out_valid_o || out_beat_o.word[4:0] == {out_beat_o.last, f_out})
`ALWAYS(f_length == '0 || in_ready_o)

logic [1:0][2**AddrBits-1:0][32:0] f_rows;
for (genvar slot = 0; slot < Slots; slot++) begin : gen_f_slots
  for (genvar row = 0; row < 2 ** AddrBits; row++) begin : gen_f_rows
    assign f_rows[slot][row] = gen_slots[slot].gen_ram.u_ram.rows[row];
    `ALWAYS(!(in_ready_o && filling_q == slot && f_length <= row) || f_rows[slot][row] == '0)
  end
end

// For the induction: every word that is held, from the oldest, has the next number.
logic f_active, f_in_order;
logic [AddrBits:0] f_read;  // The words of the draining frame that have left its RAM.
logic [4:0] f_held, f_lasts;
logic [4:0][4:0] f_words;
logic [3:0] f_next;
beat_t f_spare;
assign f_spare = u_out.spare_q;
assign f_active = reading_q || valid_q != '0;
assign f_read = !f_active ? '0 : reading_q ? {1'b0, read_addr_q} : size_q + 1'b1;
assign f_held = {valid_q[0], valid_q[1], valid_q[2], u_out.held_q, out_valid_o};
assign f_lasts = {ends_q[0], ends_q[1], ends_q[2], f_spare.last, out_beat_o.last};
assign f_words = {
  draining_q ? gen_slots[1].gen_ram.u_ram.row_q[4:0] : gen_slots[0].gen_ram.u_ram.row_q[4:0],
  stored[draining_q][4:0],
  word_q[4:0],
  f_spare.word[4:0],
  out_beat_o.word[4:0]
};

always_comb begin
  {f_next, f_in_order} = {f_out, out_valid_o || !u_out.held_q};
  for (int stage = 0; stage < 5; stage++) begin
    if (f_held[stage]) begin
      f_in_order &= f_words[stage] == {f_lasts[stage], f_next};
      if (stage >= 2) f_in_order &= f_lasts[stage] == (!reading_q && f_held >> stage == 5'd1);
      f_next += 1'b1;
    end
  end
  for (int turn = 0; turn < 2; turn++) begin
    for (int row = 0; row < 2 ** AddrBits; row++) begin
      logic slot, kept, wiped;
      slot = draining_q ^ turn[0];
      kept = full_q[slot] ? row <= last_q[slot] && (turn == 1 || row >= f_read) :
          slot == filling_q && row < f_length;
      wiped = scrubbing_q ? row < write_addr_q : !(turn == 0 && wiping_q && wipe_addr_q == row);
      if (kept) begin
        f_in_order &= f_rows[slot][row][4:0] == {full_q[slot] && row == last_q[slot], f_next};
        f_next += 1'b1;
      end else if (wiped) f_in_order &= f_rows[slot][row] == '0;
    end
  end
end

`ALWAYS(f_in_order && f_next == f_in)
`ALWAYS(scrubbing_q ? {in_ready_o, full_q, f_length} == '0 : write_addr_q == f_length)
`ALWAYS(!in_ready_o || !full_q[filling_q])
`ALWAYS(filling_q == draining_q ? full_q[0] == full_q[1] : full_q[draining_q] && !full_q[filling_q])
`ALWAYS(!f_active || (full_q[draining_q] && size_q == last_q[draining_q]))
`ALWAYS(!reading_q || read_addr_q <= size_q)
`ALWAYS(!wiping_q || (valid_q[0] && f_read == wipe_addr_q + 1))
`endif
