// The part of the shell that runs on the engines' clock: it carries requests out to the dies, and
// replies back.
module shell_fabric
  import shell_stream_pkg::*;
#(
    parameter int unsigned Engines = 1,
    parameter int unsigned Dies = 1,
    parameter logic [Dies-1:0][7:0] DieEngines = 8'(Engines),
    parameter int unsigned Slots = 2,
    parameter int unsigned RequestSlotWords = 2048,
    parameter int unsigned ReplySlotWords = 4096,
    parameter bit Digests = 1'b1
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
  // The farthest die is two boundaries away, and each wants a register on both of its sides.
  localparam int unsigned Stages = 4;

  function automatic int unsigned first(int unsigned die);
    first = 0;
    for (int before_it = 0; before_it < die; before_it++) first += 32'(DieEngines[before_it]);
  endfunction

  function automatic logic [Dies-1:0][31:0] served();
    for (int die = 0; die < Dies; die++) served[die] = ~(~32'd0 << DieEngines[die]) << first(die);
  endfunction

  if (first(Dies) != Engines) begin : gen_check
    $error("DieEngines must add up to Engines");
  end

  // Each die's own end of its streams.
  logic [Dies-1:0] rst, request_valid, request_ready, reply_valid, reply_ready;
  dealt_t [Dies-1:0] request;
  beat_t  [Dies-1:0] reply;

  if (Dies == 1) begin : gen_one_die
    assign {rst, request_valid, request, reply_ready} = {
      rst_i, request_valid_i, request_i, reply_ready_i
    };
    assign {request_ready_o, reply_valid_o, reply_o} = {request_ready, reply_valid, reply};
  end else begin : gen_hub
    logic [Dies-1:0] split_valid, split_ready, back_valid, back_ready;
    dealt_t split;
    beat_t [Dies-1:0] back;

    shell_splitter #(
        .Sinks (Dies),
        .Served(served())
    ) u_splitter (
        .clk_i,
        .rst_i,
        .in_valid_i (request_valid_i),
        .in_ready_o (request_ready_o),
        .in_dealt_i (request_i),
        .out_valid_o(split_valid),
        .out_ready_i(split_ready),
        .out_dealt_o(split)
    );

    for (genvar die = 0; die < Dies; die++) begin : gen_crossings
      logic [Stages-2:0] unused_resets;

      shell_delay #(
          .Stages(Stages)
      ) u_reset (
          .clk_i,
          .level_i (rst_i),
          .levels_o({rst[die], unused_resets})
      );
      shell_crossing #(
          .Width ($bits(dealt_t)),
          .Stages(Stages)
      ) u_out (
          .clk_i,
          .rst_i,
          .in_valid_i (split_valid[die]),
          .in_ready_o (split_ready[die]),
          .in_data_i  (split),
          .out_valid_o(request_valid[die]),
          .out_ready_i(request_ready[die]),
          .out_data_o (request[die])
      );
      shell_crossing #(
          .Stages(Stages)
      ) u_back (
          .clk_i,
          .rst_i(rst[die]),
          .in_valid_i(reply_valid[die]),
          .in_ready_o(reply_ready[die]),
          .in_data_i(reply[die]),
          .out_valid_o(back_valid[die]),
          .out_ready_i(back_ready[die]),
          .out_data_o(back[die])
      );
    end

    shell_arbiter #(
        .Sources(Dies)
    ) u_arbiter (
        .clk_i,
        .rst_i,
        .in_valid_i (back_valid),
        .in_ready_o (back_ready),
        .in_beat_i  (back),
        .out_valid_o(reply_valid_o),
        .out_ready_i(reply_ready_i),
        .out_beat_o (reply_o)
    );
  end

  for (genvar die = 0; die < Dies; die++) begin : gen_dies
    localparam int unsigned First = first(die), Count = 32'(DieEngines[die]);

    shell_die #(
        .First(First),
        .Engines(Count),
        .Slots(Slots),
        .RequestSlotWords(RequestSlotWords),
        .ReplySlotWords(ReplySlotWords),
        .Digests(Digests),
        .Alone(Dies == 1)
    ) u_die (
        .clk_i,
        .rst_i(rst[die]),
        .request_valid_i(request_valid[die]),
        .request_ready_o(request_ready[die]),
        .request_i(request[die]),
        .reply_valid_o(reply_valid[die]),
        .reply_ready_i(reply_ready[die]),
        .reply_o(reply[die]),
        .engine_rst_o(engine_rst_o[First+:Count]),
        .program_we_o(program_we_o[First+:Count]),
        .program_addr_o(program_addr_o[First+:Count]),
        .program_data_o(program_data_o[First+:Count]),
        .start_o(start_o[First+:Count]),
        .command_o(command_o[First+:Count]),
        .continues_o(continues_o[First+:Count]),
        .in_valid_o(in_valid_o[First+:Count]),
        .in_data_o(in_data_o[First+:Count]),
        .in_ready_i(in_ready_i[First+:Count]),
        .out_valid_i(out_valid_i[First+:Count]),
        .out_data_i(out_data_i[First+:Count]),
        .pairing_i(pairing_i[First+:Count]),
        .damaged_i(damaged_i[First+:Count]),
        .busy_i(busy_i[First+:Count])
    );
  end
endmodule
