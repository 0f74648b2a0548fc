// Only submitted rows are read, and each is zero before the host hears that it is free.
`ifdef PROVE_shell_request_ring
`include "shell_proof.svh"
`BEGINS_WITH(clearing_i)
// The host takes back no line that it has submitted, and writes over none.
`GIVEN(pending || (state_q == Idle && lane == '0))
`GIVEN(!pending || write_i == '0 || write_addr_i != row)
`ALWAYS(state_q != Send || u_ram.rows[row] == '0)
`ALWAYS(state_q == Send || lane == '0)
`endif
