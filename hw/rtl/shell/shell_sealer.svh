// Every word of a reply is passed on, and each reply begins a line.
`ifdef PROVE_shell_sealer
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic f_within;
`COUNT(f_offset, 4, u_out.in_valid_i && ready)
always_ff @(posedge clk_i) f_within <= f_live && (take ? !in_beat_i.last : f_within);
`ALWAYS(!take || (u_out.in_valid_i && ready && u_out.in_data_i == in_beat_i.word))
`ALWAYS(!take || f_within || f_offset == '0)
`ALWAYS(!f_within || take || !(u_out.in_valid_i && ready))
`endif
