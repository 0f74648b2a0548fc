// Everything between the host's AXI ports and the engines: see docs/internals/card-interface.md.
// Every response is OKAY and every burst is taken as INCR, so those signals have no ports.
module shell
  import shell_pkg::*;
  import shell_stream_pkg::*;
#(
    parameter int unsigned Engines = 1,
    parameter int unsigned Dies = 1,
    parameter logic [Dies-1:0][7:0] DieEngines = 8'(Engines),
    parameter logic [32*RegDescriptionWords-1:0] Description = '0,
    parameter int unsigned DataBytes = 64,
    parameter int unsigned RequestRingBytes = 65536,
    parameter int unsigned ReplyRingBytes = MaxRingBytes,
    parameter int unsigned Slots = 2,
    parameter int unsigned RequestSlotWords = MaxPayloadWords + FramingWords,
    parameter int unsigned ReplySlotWords = MaxReplyWords + FramingWords,
    parameter bit HostRing = 1'b1,
    parameter bit Digests = 1'b1,
    parameter int unsigned LeaseBits = 31
) (
    input  logic clk_i,         // The bus's clock.
    input  logic rst_i,         // The bus's reset. Requests wait until it ends.
    input  logic clear_i,       // Ends the session, while the bus goes on answering.
    input  logic engine_clk_i,  // Of any phase, and less than 16 times as fast as clk_i.
    input  logic emulated_i,
    output logic active_o,      // Stays low when nothing but the counts of time would change.

    input logic [31:0] sensors_i,  // The register SENSORS, on the bus's clock.

    input  logic        axil_awvalid_i,
    output logic        axil_awready_o,
    input  logic [11:0] axil_awaddr_i,
    input  logic        axil_wvalid_i,
    output logic        axil_wready_o,
    input  logic [31:0] axil_wdata_i,
    input  logic [ 3:0] axil_wstrb_i,
    output logic        axil_bvalid_o,
    input  logic        axil_bready_i,
    input  logic        axil_arvalid_i,
    output logic        axil_arready_o,
    input  logic [11:0] axil_araddr_i,
    output logic        axil_rvalid_o,
    input  logic        axil_rready_i,
    output logic [31:0] axil_rdata_o,

    input  logic                   axi_awvalid_i,
    output logic                   axi_awready_o,
    input  logic [           15:0] axi_awid_i,
    input  logic [           18:0] axi_awaddr_i,
    input  logic [            7:0] axi_awlen_i,
    input  logic [            2:0] axi_awsize_i,
    input  logic                   axi_wvalid_i,
    output logic                   axi_wready_o,
    input  logic [8*DataBytes-1:0] axi_wdata_i,
    input  logic [  DataBytes-1:0] axi_wstrb_i,
    output logic                   axi_bvalid_o,
    input  logic                   axi_bready_i,
    output logic [           15:0] axi_bid_o,
    input  logic                   axi_arvalid_i,
    output logic                   axi_arready_o,
    input  logic [           15:0] axi_arid_i,
    input  logic [           18:0] axi_araddr_i,
    input  logic [            7:0] axi_arlen_i,
    input  logic [            2:0] axi_arsize_i,
    output logic                   axi_rvalid_o,
    input  logic                   axi_rready_i,
    output logic [           15:0] axi_rid_o,
    output logic [8*DataBytes-1:0] axi_rdata_o,
    output logic                   axi_rlast_o,

    // Writes to host memory: bursts of one whole beat, with id 0. Responses are always accepted.
    output logic                   ring_awvalid_o,
    input  logic                   ring_awready_i,
    output logic [           63:0] ring_awaddr_o,
    output logic                   ring_wvalid_o,
    input  logic                   ring_wready_i,
    output logic [8*DataBytes-1:0] ring_wdata_o,
    input  logic                   ring_bvalid_i,
    input  logic [            1:0] ring_bresp_i,

    // On the engines' clock.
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
  function automatic bit power_of_two(int unsigned size, int unsigned least, int unsigned most);
    return size == 2 ** $clog2(size) && size >= least && size <= most;
  endfunction

  localparam bit RingsFit = power_of_two(RequestRingBytes, 1024, MaxRingBytes) &&
      power_of_two(ReplyRingBytes, 1024, MaxRingBytes);
  localparam bit SlotsFit = power_of_two(Slots, 1, 2) &&
      power_of_two(RequestSlotWords, 1024, 4096) && power_of_two(ReplySlotWords, 1024, 4096);

  if (Engines < 1 || Engines > MaxEngines) begin : gen_check_engines
    $error("Engines must be from 1 to MaxEngines");
  end
  if (!power_of_two(DataBytes, HostRing ? LineBytes : 4, LineBytes)) begin : gen_check_port
    $error("DataBytes must be a power of two from 4 to 64, and HostRing needs 64");
  end
  if (!RingsFit || !SlotsFit) begin : gen_check_sizes
    $error("A ring has 2^10 to 2^17 bytes, and an engine 1 or 2 slots of 2^10 to 2^12 words");
  end

  localparam int unsigned Lanes = DataBytes / 4, ByteBits = $clog2(DataBytes);
  localparam int unsigned RequestRowBits = $clog2(RequestRingBytes) - ByteBits;
  localparam int unsigned ReplyRowBits = $clog2(ReplyRingBytes) - ByteBits;
  localparam int unsigned ScrubBits = RequestRowBits > ReplyRowBits ? RequestRowBits : ReplyRowBits;
  localparam int unsigned ReplyBit = $clog2(ReplyOffset);  // Below it, each ring repeats.

  // The registers and the session.

  logic register_write, claim, renew, close, open, clearing, quiet, host_ring, refused, answered;
  logic engines_clear, engines_cleared, engine_beat, engine_rst;
  logic [11:0] register_write_addr, register_read_addr, pairings;
  logic [31:0] register_write_data, register_read_data, cycles;
  logic [15:0] claimant, session;
  logic [63:16] host_addr;
  logic [ScrubBits-1:0] scrub_addr;
  logic [2:0] request_error;
  position_t submitted, taken, written, delivered, released;
  config_t card_config;

  assign card_config = '{
          engines: 6'(Engines),
          emulated: emulated_i,
          host_ring: HostRing,
          digests: Digests,
          slots: 2'(Slots),
          default: '0
      };

  shell_axil u_axil (
      .write_o(register_write),
      .write_addr_o(register_write_addr),
      .write_data_o(register_write_data),
      .read_addr_o(register_read_addr),
      .read_data_i(register_read_data),
      .*
  );

  shell_registers #(
      .Description(Description),
      .Sizes(sizes_t'{
          request_ring: 5'($clog2(RequestRingBytes)),
          reply_ring: 5'($clog2(ReplyRingBytes)),
          request_slot: 5'($clog2(RequestSlotWords)),
          reply_slot: 5'($clog2(ReplySlotWords)),
          default: '0
      })
  ) u_registers (
      .clk_i,
      .rst_i,
      .clearing_i(clearing),
      .config_i(card_config),
      .sensors_i,
      .write_i(register_write),
      .write_addr_i(register_write_addr),
      .write_data_i(register_write_data),
      .read_addr_i(register_read_addr),
      .read_data_o(register_read_data),
      .claim_o(claim),
      .claimant_o(claimant),
      .renew_o(renew),
      .close_o(close),
      .session_i(session),
      .open_i(open),
      .submitted_o(submitted),
      .released_o(released),
      .taken_i(taken),
      .replied_i(host_ring ? delivered : written),
      .error_i(refused ? ErrorHostRing : request_error),
      .host_ring_o(host_ring),
      .host_addr_o(host_addr),
      .engine_beat_i(engine_beat),
      .answered_i(answered),
      .cycles_i(cycles),
      .pairings_i(pairings)
  );

  shell_session #(
      .LeaseBits(LeaseBits),
      .ScrubBits(ScrubBits)
  ) u_session (
      .clk_i,
      .rst_i,
      .clear_i,
      .claim_i(claim),
      .claimant_i(claimant),
      .renew_i(renew),
      .close_i(close),
      .session_o(session),
      .open_o(open),
      .clearing_o(clearing),
      .scrub_addr_o(scrub_addr),
      .quiet_i(quiet),
      .engines_clear_o(engines_clear),
      .engines_cleared_i(engines_cleared)
  );

  shell_engine_reset #(
      .SlotWords(RequestSlotWords > ReplySlotWords ? RequestSlotWords : ReplySlotWords)
  ) u_engine_reset (
      .clk_i(engine_clk_i),
      .clear_i(engines_clear),
      .cleared_o(engines_cleared),
      .rst_o(engine_rst),
      .beat_o(engine_beat)
  );

  // Requests, from the window to the engines' clock.

  logic [Lanes-1:0] write;
  logic [18:0] write_addr;
  logic [8*DataBytes-1:0] write_data;
  logic word_valid, word_ready, dealt_valid, dealt_ready, request_valid, request_ready;
  logic [31:0] word;
  logic [10:0] frames_dealt;
  dealt_t dealt, request;

  shell_axi_writer #(
      .DataBytes(DataBytes)
  ) u_writer (
      .write_o(write),
      .write_addr_o(write_addr),
      .write_data_o(write_data),
      .*
  );

  shell_request_ring #(
      .Lanes  (Lanes),
      .RowBits(RequestRowBits)
  ) u_request_ring (
      .clk_i,
      .clearing_i(clearing),
      .scrub_addr_i(scrub_addr[RequestRowBits-1:0]),
      .write_i(open && !write_addr[ReplyBit] ? write : '0),
      .write_addr_i(write_addr[ByteBits+:RequestRowBits]),
      .write_data_i(write_data),
      .submitted_i(submitted),
      .taken_o(taken),
      .valid_o(word_valid),
      .ready_i(word_ready),
      .word_o(word)
  );

  shell_dealer #(
      .Engines (Engines),
      .SlotBits($clog2(RequestSlotWords))
  ) u_dealer (
      .clk_i,
      .rst_i(clearing),
      .session_i(session),
      .in_valid_i(word_valid),
      .in_ready_o(word_ready),
      .in_word_i(word),
      .out_valid_o(dealt_valid),
      .out_ready_i(dealt_ready),
      .out_dealt_o(dealt),
      .frames_o(frames_dealt),
      .error_o(request_error)
  );

  shell_async_fifo #(
      .Width($bits(dealt_t))
  ) u_requests (
      .in_clk_i(clk_i),
      .in_rst_i(clearing),
      .in_valid_i(dealt_valid),
      .in_ready_o(dealt_ready),
      .in_data_i(dealt),
      .out_clk_i(engine_clk_i),
      .out_rst_i(engine_rst),
      .out_valid_o(request_valid),
      .out_ready_i(request_ready),
      .out_data_o(request)
  );

  logic reply_valid, reply_ready;
  beat_t reply;

  shell_fabric #(
      .Engines(Engines),
      .Dies(Dies),
      .DieEngines(DieEngines),
      .Slots(Slots),
      .RequestSlotWords(RequestSlotWords),
      .ReplySlotWords(ReplySlotWords),
      .Digests(Digests)
  ) u_fabric (
      .clk_i(engine_clk_i),
      .rst_i(engine_rst),
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .request_i(request),
      .reply_valid_o(reply_valid),
      .reply_ready_i(reply_ready),
      .reply_o(reply),
      .*
  );

  // Replies, from the engines' clock to the window or to host memory.

  logic unsealed_valid, unsealed_ready, sealed_valid, sealed_ready, wiping, full;
  logic window_advance, host_advance;
  logic [31:0] sealed;
  logic [10:0] frames_sealed;
  logic [18:0] window_addr;
  logic [ReplyRowBits-1:0] host_row;
  logic [8*DataBytes-1:0] read_data;
  beat_t unsealed;

  shell_async_fifo u_replies (
      .in_clk_i(engine_clk_i),
      .in_rst_i(engine_rst),
      .in_valid_i(reply_valid),
      .in_ready_o(reply_ready),
      .in_data_i(reply),
      .out_clk_i(clk_i),
      .out_rst_i(clearing),
      .out_valid_o(unsealed_valid),
      .out_ready_i(unsealed_ready),
      .out_data_o(unsealed)
  );

  shell_sealer u_sealer (
      .clk_i,
      .rst_i(clearing),
      .in_valid_i(unsealed_valid),
      .in_ready_o(unsealed_ready),
      .in_beat_i(unsealed),
      .out_valid_o(sealed_valid),
      .out_ready_i(sealed_ready),
      .out_word_o(sealed),
      .frames_o(frames_sealed),
      .answered_o(answered),
      .cycles_o(cycles),
      .pairings_o(pairings)
  );

  shell_reply_ring #(
      .Lanes  (Lanes),
      .RowBits(ReplyRowBits)
  ) u_reply_ring (
      .clk_i,
      .clearing_i(clearing),
      .scrub_addr_i(scrub_addr[ReplyRowBits-1:0]),
      .valid_i(sealed_valid),
      .ready_o(sealed_ready),
      .word_i(sealed),
      .written_o(written),
      .released_i(released),
      .wiping_o(wiping),
      .full_o(full),
      .advance_i(host_ring ? host_advance : window_advance),
      .read_addr_i(host_ring ? host_row : window_addr[ByteBits+:ReplyRowBits]),
      .read_data_o(read_data)
  );

  shell_axi_reader #(
      .DataBytes(DataBytes)
  ) u_reader (
      .advance_o(window_advance),
      .read_addr_o(window_addr),
      .mapped_i(open && !host_ring && window_addr[ReplyBit]),
      .read_data_i(read_data),
      .*
  );

  if (HostRing) begin : gen_host_writer
    shell_host_writer #(
        .LineBits(ReplyRowBits)
    ) u_host_writer (
        .clearing_i(clearing),
        .enable_i(host_ring),
        .host_addr_i(host_addr),
        .written_i(written),
        .delivered_o(delivered),
        .refused_o(refused),
        .quiet_o(quiet),
        .advance_o(host_advance),
        .read_addr_o(host_row),
        .read_data_i(read_data),
        .*
    );
  end else begin : gen_no_host_writer
    logic unused_ring;
    assign unused_ring = ^{host_addr, ring_awready_i, ring_wready_i, ring_bvalid_i, ring_bresp_i};
    assign {ring_awvalid_o, ring_awaddr_o, ring_wvalid_o, ring_wdata_o} = '0;
    assign {delivered, refused, host_advance, host_row} = '0;
    assign quiet = 1'b1;
  end

  logic working_q, blocked_q, unused_addr;

  always_ff @(posedge clk_i) begin
    working_q <= taken != submitted || word_valid || frames_dealt != frames_sealed;
    blocked_q <= full || request_error != ErrorNone;
    active_o  <= clearing || wiping || !quiet || (working_q && !blocked_q);
  end

  assign unused_addr = ^{write_addr, window_addr};
endmodule
