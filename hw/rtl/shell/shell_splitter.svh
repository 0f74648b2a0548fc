// Each sink gets its own engines' beats, once and in order, and no others.
`ifdef PROVE_shell_splitter
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
for (genvar sink = 0; sink < Sinks; sink++) begin : gen_f_sinks
  `COUNT(f_in, 2, in_valid_i && in_ready_o && Served[sink][in_dealt_i.engine])
  `COUNT(f_out, 2, out_valid_o[sink] && out_ready_i[sink])
  `GIVEN(!Served[sink][in_dealt_i.engine] || in_dealt_i.beat.word[1:0] == f_in)
  `ALWAYS(!out_valid_o[sink] || Served[sink][out_dealt_o.engine])
  `ALWAYS(!out_valid_o[sink] || out_dealt_o.beat.word[1:0] == f_out)
end
`endif
