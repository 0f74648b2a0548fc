// Frames leave whole, and each source's beats leave once and in order.
`ifdef PROVE_shell_arbiter
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic f_within;
logic [1:0] f_owner, f_source;
assign f_source = out_beat_o.word[4:3];

for (genvar source = 0; source < Sources; source++) begin : gen_f_sources
  `COUNT(f_in, 2, in_valid_i[source] && in_ready_o[source])
  `COUNT(f_out, 2, out_valid_o && out_ready_i && f_source == source)
  `GIVEN(in_beat_i[source].word[4:0] == {2'(source), in_beat_i[source].last, f_in})
  `ALWAYS(!out_valid_o || f_source != source || out_beat_o.word[2:0] == {out_beat_o.last, f_out})
end

always_ff @(posedge clk_i) begin
  if (out_valid_o && out_ready_i) {f_within, f_owner} <= {!out_beat_o.last, f_source};
  if (!f_live) f_within <= 1'b0;
end
`ALWAYS(!out_valid_o || (f_source < Sources && (!f_within || f_source == f_owner)))
`endif
