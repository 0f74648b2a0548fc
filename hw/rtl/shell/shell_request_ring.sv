// The ring that the host writes requests to. Each row is read, zeroed, and sent on word by word.
module shell_request_ring
  import shell_stream_pkg::*;
#(
    parameter int unsigned Lanes   = 16,  // The words in a row.
    parameter int unsigned RowBits = 10
) (
    input logic               clk_i,
    input logic               clearing_i,
    input logic [RowBits-1:0] scrub_addr_i,

    input logic [   Lanes-1:0] write_i,
    input logic [ RowBits-1:0] write_addr_i,
    input logic [32*Lanes-1:0] write_data_i,

    input  position_t submitted_i,
    output position_t taken_o,

    output logic        valid_o,
    input  logic        ready_i,
    output logic [31:0] word_o
);
  localparam int unsigned LaneBits = $clog2(Lanes);

  typedef enum logic [1:0] {
    Idle,
    Fetch,
    Wipe,
    Send
  } state_e;

  state_e state_q;
  logic [18:0] words_q;  // The words sent since the session began.
  logic [RowBits-1:0] row;
  logic [3:0] lane;
  logic [Lanes-1:0][31:0] stored;
  logic host_writes, pending, ready;

  assign row = words_q[LaneBits+:RowBits];
  assign lane = words_q[3:0] & 4'(Lanes - 1);
  assign taken_o = words_q[18:4];
  assign pending = taken_o != submitted_i;
  assign host_writes = write_i != '0 && !clearing_i;

  shell_ram #(
      .AddrBits(RowBits),
      .Lanes(Lanes)
  ) u_ram (
      .clk_i,
      .write_i(host_writes ? write_i : {Lanes{clearing_i || state_q == Wipe}}),
      .write_addr_i(clearing_i ? scrub_addr_i : host_writes ? write_addr_i : row),
      .write_data_i(host_writes ? write_data_i : '0),
      .advance_i(state_q == Fetch || (state_q == Idle && pending)),
      .read_addr_i(row),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle:  if (pending) state_q <= Fetch;
      Fetch: state_q <= Wipe;
      Wipe:  if (!host_writes) state_q <= Send;  // The host never waits, so it has the port first.
      default:
      if (ready) begin
        words_q <= 19'(increment(20'(words_q)));
        if (lane == 4'(Lanes - 1)) state_q <= Idle;
      end
    endcase
    if (clearing_i) begin
      state_q <= Idle;
      words_q <= '0;
    end
  end

  shell_skid #(
      .Width(32)
  ) u_out (
      .clk_i,
      .rst_i(clearing_i),
      .in_valid_i(state_q == Send),
      .in_ready_o(ready),
      .in_data_i(stored[32'(lane)]),
      .out_valid_o(valid_o),
      .out_ready_i(ready_i),
      .out_data_o(word_o)
  );

`ifdef FORMAL
  `include "shell_request_ring.svh"
`endif
endmodule
