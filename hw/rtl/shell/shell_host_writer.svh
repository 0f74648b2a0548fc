// Nothing is written outside the ring, no write begins once the session has ended, and the AXI
// rules hold.
`ifdef PROVE_shell_host_writer
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
`PAST(f_enabled, enable_i)
`PAST(f_clearing, clearing_i)
`PAST(f_addr, host_addr_i)
`PAST(f_offering, offering)
// What shell_registers' proof shows.
`GIVEN(!f_clearing || !enable_i)
`GIVEN(!f_was_live || !f_enabled || f_clearing || (enable_i && host_addr_i == f_addr))

logic f_new;
assign f_new = f_was_live && offering && !f_offering;
`ALWAYS(!f_new || (f_enabled && !f_clearing && ring_awvalid_o && ring_wvalid_o))
`ALWAYS(!f_new || ring_awaddr_o - {f_addr[47:AlignBits-16], AlignBits'(0)} <= (64 << LineBits) - 64)
`ALWAYS(!f_new || ring_awaddr_o[5:0] == '0)
`ALWAYS(reading_q == '0 || (enable_i && !offering && (reading_q & (reading_q - 1'b1)) == '0))
`STANDS(ALWAYS, f_aw, ring_awvalid_o, ring_awready_i, ring_awaddr_o)
`STANDS(ALWAYS, f_w, ring_wvalid_o, ring_wready_i, ring_wdata_o)
`endif
