// Only the owner changes anything, and the ring in host memory cannot move while it is in use.
`ifdef PROVE_shell_registers
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
`PAST(f_signed, write_i && open_i && write_data_i[31:16] == session_i)
`PAST(f_was_signed, f_signed)
`PAST(f_clearing, clearing_i)
`PAST(f_enabled, host_ring_o)
`PAST(f_addr, host_addr_o)
`PAST(f_doorbells, {submitted_o, released_o})

logic f_unchanged;
assign f_unchanged = {submitted_o, released_o, host_ring_o, host_addr_o} ==
    {f_doorbells, f_enabled, f_addr};
`ALWAYS(renew_o == f_signed)
`ALWAYS(!f_was_live || f_was_signed || (!close_o && (f_clearing || f_unchanged)))
`ALWAYS(!f_clearing || !host_ring_o)
`ALWAYS(!f_enabled || f_clearing || (host_ring_o && host_addr_o == f_addr))
`endif
