// Each burst is answered once, with its id and length, and no beat waits 6 cycles.
`ifdef PROVE_shell_axi_reader
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic f_beat;
assign f_beat = axi_rvalid_o && axi_rready_i;
// A burst's id is its number, and also gives its length.
`COUNT(f_begun, 3, axi_arvalid_i && axi_arready_o)
`COUNT(f_answered, 3, f_beat && axi_rlast_o)
`COUNT(f_beats, 2, f_beat, f_beat && axi_rlast_o)
`GIVEN(axi_arid_i[2:0] == f_begun && axi_arlen_i == 8'(f_begun[1:0]))

`ALWAYS(!axi_rvalid_o || (f_answered != f_begun && axi_rid_o[2:0] == f_answered))
`ALWAYS(!axi_rvalid_o || axi_rlast_o == (f_beats == f_answered[1:0]))
`STANDS(ALWAYS, f_r, axi_rvalid_o, axi_rready_i, {axi_rid_o, axi_rlast_o, axi_rdata_o})
`COUNT(f_wait, 3, 1'b1, axi_rvalid_o || (!axi_arvalid_i && f_answered == f_begun))
`ALWAYS(f_wait < 6)
always_comb if (rst_i) assert (!axi_arready_o);

// For the induction: the beats on their way out follow one another, from the oldest.
logic [3:0] f_held, f_lasts;
logic [3:0][2:0] f_ids;
logic [2:0] f_id;
logic [1:0] f_gone;
logic f_in_order;
assign f_held  = {valid_q[0], valid_q[1], u_port.held_q, axi_rvalid_o};
assign f_lasts = {last_q[0], last_q[1], u_port.spare_q[8*DataBytes+16], axi_rlast_o};
assign f_ids   = {id_q[0][2:0], id_q[1][2:0], u_port.spare_q[8*DataBytes+:3], axi_rid_o[2:0]};

always_comb begin
  {f_id, f_gone} = {f_answered, f_beats};
  f_in_order = f_beats <= f_answered[1:0] && (axi_rvalid_o || !u_port.held_q);
  for (int stage = 0; stage < 4; stage++) begin
    if (f_held[stage]) begin
      f_in_order &= f_ids[stage] == f_id && f_lasts[stage] == (f_gone == f_id[1:0]);
      {f_id, f_gone} = f_lasts[stage] ? {f_id + 3'd1, 2'd0} : {f_id, f_gone + 2'd1};
    end
  end
end
`ALWAYS(f_in_order)
`BURSTS_FOLLOW(f_id, f_gone)
`endif
