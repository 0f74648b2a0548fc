// The channels of the engines that share a die, and their digester. One stream enters the die, one
// leaves it, and both meet a register first.
module shell_die
  import shell_stream_pkg::*;
#(
    parameter int unsigned First = 0,  // The index on the card of its first engine.
    parameter int unsigned Engines = 1,
    parameter int unsigned Slots = 2,
    parameter int unsigned RequestSlotWords = 2048,
    parameter int unsigned ReplySlotWords = 4096,
    parameter bit Digests = 1'b1,
    parameter bit Alone = 1'b1  // Whether the card has no other die.
) (
    input logic clk_i,
    input logic rst_i,

    input  logic   request_valid_i,
    output logic   request_ready_o,
    input  dealt_t request_i,
    output logic   reply_valid_o,
    input  logic   reply_ready_i,
    output beat_t  reply_o,

    output logic [Engines-1:0]       engine_rst_o,
    output logic [Engines-1:0]       program_we_o,
    output logic [Engines-1:0][19:0] program_addr_o,
    output logic [Engines-1:0][31:0] program_data_o,
    output logic [Engines-1:0]       start_o,
    output logic [Engines-1:0][15:0] command_o,
    output logic [Engines-1:0]       continues_o,
    output logic [Engines-1:0]       in_valid_o,
    output logic [Engines-1:0][31:0] in_data_o,
    input  logic [Engines-1:0]       in_ready_i,
    input  logic [Engines-1:0]       out_valid_i,
    input  logic [Engines-1:0][31:0] out_data_i,
    input  logic [Engines-1:0]       pairing_i,
    input  logic [Engines-1:0]       damaged_i,
    input  logic [Engines-1:0]       busy_i
);
  function automatic logic [Engines-1:0][31:0] served();
    for (int engine = 0; engine < Engines; engine++) served[engine] = 32'd1 << (First + engine);
  endfunction

  logic rst, merged_valid, merged_ready;
  logic [Engines-1:0] request_valid, request_ready, reply_valid, reply_ready;
  dealt_t request;
  beat_t [Engines-1:0] reply;
  beat_t merged;

  shell_delay u_reset (
      .clk_i,
      .level_i (rst_i),
      .levels_o(rst)
  );

  shell_splitter #(
      .Sinks (Engines),
      .Served(served())
  ) u_splitter (
      .clk_i,
      .rst_i(rst),
      .in_valid_i(request_valid_i),
      .in_ready_o(request_ready_o),
      .in_dealt_i(request_i),
      .out_valid_o(request_valid),
      .out_ready_i(request_ready),
      .out_dealt_o(request)
  );

  for (genvar engine = 0; engine < Engines; engine++) begin : gen_channels
    shell_channel #(
        .Slots(Slots),
        .RequestSlotWords(RequestSlotWords),
        .ReplySlotWords(ReplySlotWords)
    ) u_channel (
        .clk_i,
        .rst_i(rst),
        .request_valid_i(request_valid[engine]),
        .request_ready_o(request_ready[engine]),
        .request_i(request.beat),
        .reply_valid_o(reply_valid[engine]),
        .reply_ready_i(reply_ready[engine]),
        .reply_o(reply[engine]),
        .engine_rst_o(engine_rst_o[engine]),
        .program_we_o(program_we_o[engine]),
        .program_addr_o(program_addr_o[engine]),
        .program_data_o(program_data_o[engine]),
        .start_o(start_o[engine]),
        .command_o(command_o[engine]),
        .continues_o(continues_o[engine]),
        .in_valid_o(in_valid_o[engine]),
        .in_data_o(in_data_o[engine]),
        .in_ready_i(in_ready_i[engine]),
        .out_valid_i(out_valid_i[engine]),
        .out_data_i(out_data_i[engine]),
        .pairing_i(pairing_i[engine]),
        .damaged_i(damaged_i[engine]),
        .busy_i(busy_i[engine])
    );
  end

  shell_arbiter #(
      .Sources(Engines)
  ) u_arbiter (
      .clk_i,
      .rst_i(rst),
      .in_valid_i(reply_valid),
      .in_ready_o(reply_ready),
      .in_beat_i(reply),
      .out_valid_o(merged_valid),
      .out_ready_i(merged_ready),
      .out_beat_o(merged)
  );

  logic digested_valid, digested_ready;
  beat_t digested;

  if (Digests) begin : gen_digester
    shell_twin_digester #(
        .AddrBits($clog2(ReplySlotWords))
    ) u_digester (
        .clk_i,
        .rst_i(rst),
        .in_valid_i(merged_valid),
        .in_ready_o(merged_ready),
        .in_beat_i(merged),
        .out_valid_o(digested_valid),
        .out_ready_i(digested_ready),
        .out_beat_o(digested)
    );
  end else begin : gen_plain
    assign {digested_valid, digested, merged_ready} = {merged_valid, merged, digested_ready};
  end

  if (Digests && !Alone) begin : gen_gatherer
    shell_gatherer u_gatherer (
        .clk_i,
        .rst_i(rst),
        .in_valid_i(digested_valid),
        .in_ready_o(digested_ready),
        .in_beat_i(digested),
        .out_valid_o(reply_valid_o),
        .out_ready_i(reply_ready_i),
        .out_beat_o(reply_o)
    );
  end else begin : gen_direct
    assign {reply_valid_o, reply_o, digested_ready} = {digested_valid, digested, reply_ready_i};
  end

  logic unused_engine;
  assign unused_engine = ^request.engine;
endmodule
