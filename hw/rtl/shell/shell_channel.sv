// One engine's part of the shell: its request slots, its reply slots, and the runner between them.
module shell_channel
  import shell_stream_pkg::*;
#(
    parameter int unsigned Slots = 2,
    parameter int unsigned RequestSlotWords = 2048,
    parameter int unsigned ReplySlotWords = 4096
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  request_valid_i,
    output logic  request_ready_o,
    input  beat_t request_i,
    output logic  reply_valid_o,
    input  logic  reply_ready_i,
    output beat_t reply_o,

    output logic        engine_rst_o,
    output logic        program_we_o,
    output logic [19:0] program_addr_o,
    output logic [31:0] program_data_o,
    output logic        start_o,
    output logic [15:0] command_o,
    output logic        continues_o,
    output logic        in_valid_o,
    output logic [31:0] in_data_o,
    input  logic        in_ready_i,
    input  logic        out_valid_i,
    input  logic [31:0] out_data_i,
    input  logic        pairing_i,
    input  logic        damaged_i,
    input  logic        busy_i
);
  logic rst, request_valid, request_ready, reply_valid, reply_free;
  beat_t request, reply;

  shell_delay #(
      .Stages(2)
  ) u_resets (
      .clk_i,
      .level_i (rst_i),
      .levels_o({engine_rst_o, rst})
  );

  shell_slots #(
      .Slots(Slots),
      .AddrBits($clog2(RequestSlotWords))
  ) u_requests (
      .clk_i,
      .rst_i(rst),
      .in_valid_i(request_valid_i),
      .in_ready_o(request_ready_o),
      .in_beat_i(request_i),
      .out_valid_o(request_valid),
      .out_ready_i(request_ready),
      .out_beat_o(request)
  );

  shell_runner #(
      .ReplyAddrBits($clog2(ReplySlotWords))
  ) u_runner (
      .rst_i(rst),
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .request_i(request),
      .reply_free_i(reply_free),
      .reply_valid_o(reply_valid),
      .reply_o(reply),
      .*
  );

  shell_slots #(
      .Slots(Slots),
      .AddrBits($clog2(ReplySlotWords)),
      .Measures(1'b1)
  ) u_replies (
      .clk_i,
      .rst_i(rst),
      .in_valid_i(reply_valid),
      .in_ready_o(reply_free),
      .in_beat_i(reply),
      .out_valid_o(reply_valid_o),
      .out_ready_i(reply_ready_i),
      .out_beat_o(reply_o)
  );
endmodule
