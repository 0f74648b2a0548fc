// Each request is answered once, within 6 cycles of a manager that is ready, by AXI's rules.
`ifdef PROVE_shell_axil
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
`STANDS(GIVEN, f_aw, axil_awvalid_i, axil_awready_o, axil_awaddr_i)
`STANDS(GIVEN, f_w, axil_wvalid_i, axil_wready_o, axil_wdata_i)
`STANDS(ALWAYS, f_b, axil_bvalid_o, axil_bready_i, 1'b0)
`STANDS(ALWAYS, f_r, axil_rvalid_o, axil_rready_i, axil_rdata_o[0])

`COUNT(f_addresses, 2, axil_awvalid_i && axil_awready_o)
`COUNT(f_words, 2, axil_wvalid_i && axil_wready_o)
`COUNT(f_written, 2, axil_bvalid_o && axil_bready_i)
`COUNT(f_asked, 2, axil_arvalid_i && axil_arready_o)
`COUNT(f_read, 2, axil_rvalid_o && axil_rready_i)
`ALWAYS(!axil_bvalid_o || (f_addresses != f_written && f_words != f_written))
`ALWAYS(!axil_rvalid_o || f_asked != f_read)

`COUNT(f_write_wait, 3, f_words != f_written || (axil_awvalid_i && axil_wvalid_i), axil_bvalid_o)
`COUNT(f_read_wait, 3, f_asked != f_read || axil_arvalid_i, axil_rvalid_o)
`ALWAYS(f_write_wait < 6 && f_read_wait < 6)
always_comb if (rst_i) assert (!axil_awready_o && !axil_wready_o && !axil_arready_o);
`endif
