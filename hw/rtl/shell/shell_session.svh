// A card has one owner, who loses it by silence, and is cleared before it has the next.
`ifdef PROVE_shell_session
`include "shell_proof.svh"
`BEGINS_WITH(rst_i)
logic [2**ScrubBits-1:0] f_scrubbed;
logic f_engines_cleared;
`PAST(f_session, session_o)
`PAST(f_clearing, clearing_o)
`PAST(f_quiet, quiet_i)
`COUNT(f_silence, LeaseBits + 1, open_o, renew_i || !open_o)

always_ff @(posedge clk_i) begin
  if (clearing_o) f_scrubbed[scrub_addr_o] <= 1'b1;
  if (engines_clear_o && cleared && quiet_i) f_engines_cleared <= 1'b1;
  if (!f_live || open_o) {f_scrubbed, f_engines_cleared} <= '0;
end

`ALWAYS(open_o == (session_o != '0) && !(open_o && clearing_o))
`ALWAYS(!f_was_live || f_session == '0 || session_o == f_session || clearing_o)
`ALWAYS(!open_o || f_silence <= 2 ** LeaseBits)
`ALWAYS(!f_was_live || !f_clearing || clearing_o || (f_scrubbed == '1 && f_engines_cleared))
`endif
