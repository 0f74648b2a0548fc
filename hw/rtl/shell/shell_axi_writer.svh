// Each burst is answered once, after its last beat and with its id, and no beat waits 4 cycles.
`ifdef PROVE_shell_axi_writer
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic f_beat;
assign f_beat = axi_wvalid_i && axi_wready_o;
// A burst's id is its number, and also gives its length.
`COUNT(f_begun, 3, axi_awvalid_i && axi_awready_o)
logic f_ends;
`COUNT(f_filled, 3, f_ends)
`COUNT(f_beats, 2, f_beat, f_ends)
`COUNT(f_answered, 3, axi_bvalid_o && axi_bready_i)
assign f_ends = f_beat && f_beats == f_filled[1:0];
`GIVEN(axi_awid_i[2:0] == f_begun && axi_awlen_i == 8'(f_begun[1:0]))

`ALWAYS(!f_beat || f_filled != f_begun)
`ALWAYS(!axi_bvalid_o || (f_answered != f_filled && axi_bid_o[2:0] == f_answered))
`ALWAYS(axi_bvalid_o || f_answered == f_filled)
`STANDS(ALWAYS, f_b, axi_bvalid_o, axi_bready_i, axi_bid_o)
`COUNT(f_wait, 3, 1'b1, axi_wready_o || axi_bvalid_o || (!axi_awvalid_i && f_filled == f_begun))
`ALWAYS(f_wait < 4)
always_comb if (rst_i) assert (!axi_awready_o && !axi_wready_o);

`BURSTS_FOLLOW(f_filled, f_beats)
`ALWAYS(f_filled == f_answered + 3'(axi_bvalid_o) + 3'(u_response.held_q))
`ALWAYS(!u_response.held_q || (axi_bvalid_o && u_response.spare_q[2:0] == f_answered + 3'd1))
`endif
