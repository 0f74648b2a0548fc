// A processor for arithmetic modulo a loadable prime. Its lanes run one program on a pairing each,
// and take turns at one multiplier. docs/internals/prime-engine.md describes it.
module prime_engine
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter logic        [127:0] Multiplier   = "systolic",
    parameter int unsigned         ModulusBits  = 381,
    parameter int unsigned         Width        = 400,  // of a register, with room to spare
    parameter int unsigned         Lanes        = 16,
    parameter int unsigned         MulLatency   = 27,   // the slots from a `mul` to its first use
    parameter int unsigned         ProgramWords = 16384
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        program_we_i,
    input  logic [19:0] program_addr_i,
    input  logic [31:0] program_data_i,
    input  logic        start_i,
    input  logic [15:0] command_i,
    input  logic        continues_i,
    input  logic        in_valid_i,
    input  logic [31:0] in_data_i,
    output logic        in_ready_o,
    output logic        out_valid_o,
    output logic [31:0] out_data_o,
    output logic        pairing_o,
    output logic        busy_o,
    output logic        damaged_o        // a check has failed since the last reset
);
  localparam bit Systolic = Multiplier == "systolic";
  localparam int unsigned DrainCycles =
      Lanes + (Systolic ? Banks * (MulLatency + BankedAddLatency) : MulLatency + AddLatency);

  if (Width <= ModulusBits || pieces(Width, WordBits) >= 2 ** $bits(word_index_t)) begin : g_check_width
    $error("Width must exceed ModulusBits, and be at most 15 words");
  end
  if (ProgramWords != 2 ** $clog2(ProgramWords) || ProgramWords > 2 ** NBits) begin : g_check_size
    $error("ProgramWords must be a power of two that a jump can span");
  end

  logic [$bits(image_word_t)-1:0] image[2];
  image_word_t image_q;
  issue_t issue;
  stream_t stream;
  logic damaged, image_damaged;

  prime_taps #(
      .Bits  ($bits(image_word_t)),
      .Cycles(1)
  ) u_image (
      .clk_i,
      .data_i(image_word_t'{
          valid: program_we_i && program_addr_i >> NBits == 0,
          address: NBits'(program_addr_i),
          data: program_data_i
      }),
      .taps_o(image),
      .damaged_o(image_damaged)
  );

  assign image_q = image[1];

  prime_control #(
      .Lanes(Lanes),
      .ProgramWords(ProgramWords),
      .DrainCycles(DrainCycles),
      .Banked(Systolic)
  ) u_control (
      .clk_i,
      .rst_i,
      .image_i(image_q),
      .start_i,
      .command_i,
      .continues_i,
      .in_valid_i,
      .in_data_i,
      .in_ready_o,
      .pairing_o,
      .busy_o,
      .damaged_i(damaged || image_damaged),
      .damaged_o,
      .issue_o(issue),
      .stream_o(stream)
  );

  if (Systolic) begin : g_systolic
    prime_systolic_datapath #(
        .ModulusBits(ModulusBits),
        .Width(Width),
        .Lanes(Lanes),
        .MulLatency(MulLatency)
    ) u_datapath (
        .*,
        .image_i  (image_q),
        .issue_i  (issue),
        .stream_i (stream),
        .damaged_o(damaged)
    );
  end else begin : g_whole
    prime_datapath #(
        .Multiplier(Multiplier),
        .ModulusBits(ModulusBits),
        .Width(Width),
        .Lanes(Lanes),
        .MulLatency(MulLatency)
    ) u_datapath (
        .*,
        .image_i (image_q),
        .issue_i (issue),
        .stream_i(stream)
    );

    assign damaged = 1'b0;
  end
endmodule
