// No beat is lost, repeated or delayed, and an offer stands until it is taken.
`ifdef PROVE_shell_skid
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
`COUNT(f_in, Width, in_valid_i && in_ready_o)
`COUNT(f_out, Width, out_valid_o && out_ready_i)
`GIVEN(!in_valid_i || in_data_i == f_in)
`ALWAYS(!out_valid_o || out_data_o == f_out)
`ALWAYS(f_in == f_out + Width'(out_valid_o) + Width'(held_q))
`ALWAYS(!held_q || (out_valid_o && spare_q == f_out + 1'b1))
`STANDS(ALWAYS, f_output, out_valid_o, out_ready_i, out_data_o)
always_comb if (rst_i) assert (!in_ready_o);
`endif
