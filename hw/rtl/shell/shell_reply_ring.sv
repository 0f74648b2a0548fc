// The ring that the host reads replies from. A line is written again only after the host has
// released it and it has been zeroed.
module shell_reply_ring
  import shell_stream_pkg::*;
#(
    parameter int unsigned Lanes   = 16,  // The words in a row.
    parameter int unsigned RowBits = 11
) (
    input logic               clk_i,
    input logic               clearing_i,
    input logic [RowBits-1:0] scrub_addr_i,

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [31:0] word_i,

    output position_t written_o,
    input  position_t released_i,
    output logic      wiping_o,
    output logic      full_o,

    input  logic                advance_i,
    input  logic [ RowBits-1:0] read_addr_i,
    output logic [32*Lanes-1:0] read_data_o
);
  localparam int unsigned LaneBits = $clog2(Lanes);
  localparam int unsigned LineBits = RowBits + LaneBits - 4;

  // Since the session began.
  logic [18:0] words_q;
  logic [18:LaneBits] wiped_q;

  logic [Lanes-1:0] write_q;
  logic [RowBits-1:0] write_addr_q;
  logic [31:0] word_q;
  logic take;

  assign full_o = (words_q[4+:LineBits+1] ^ wiped_q[4+:LineBits+1]) == {1'b1, LineBits'(0)};
  assign ready_o = !full_o && !wiping_o;
  assign take = valid_i && ready_o;

  always_ff @(posedge clk_i) begin
    // A row is wiped every other cycle, so that this is never judged on an old position.
    wiping_o <= !wiping_o && wiped_q[18:4] != released_i && wiped_q[18:4] != written_o;
    if (wiping_o) wiped_q <= wiped_q + 1'b1;
    if (take) words_q <= 19'(increment(20'(words_q)));
    written_o <= words_q[18:4];

    write_q <= take ? Lanes'(1) << (words_q[3:0] & 4'(Lanes - 1)) : {Lanes{wiping_o}};
    write_addr_q <= wiping_o ? wiped_q[LaneBits+:RowBits] : words_q[LaneBits+:RowBits];
    word_q <= take ? word_i : '0;

    if (clearing_i) begin
      {words_q, wiped_q, wiping_o, written_o, word_q} <= '0;
      write_q <= '1;
      write_addr_q <= scrub_addr_i;
    end
  end

  shell_ram #(
      .AddrBits(RowBits),
      .Lanes(Lanes)
  ) u_ram (
      .write_i(write_q),
      .write_addr_i(write_addr_q),
      .write_data_i({Lanes{word_q}}),
      .*
  );

`ifdef FORMAL
  `include "shell_reply_ring.svh"
`endif
endmodule
