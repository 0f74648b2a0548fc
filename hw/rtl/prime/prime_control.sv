// The program and its sequencer. In the systolic engine a second sequencer runs beside the first,
// and any difference between them is damage. Damage is reported until the next reset.
module prime_control
  import prime_pkg::*;
#(
    parameter int unsigned Lanes        = 8,
    parameter int unsigned ProgramWords = 8192,
    parameter int unsigned DrainCycles  = 40,
    parameter bit          Banked       = 1'b0
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  image_word_t        image_i,
    input  logic               start_i,
    input  logic        [15:0] command_i,
    input  logic               continues_i,
    input  logic               in_valid_i,
    input  word_t              in_data_i,
    output logic               in_ready_o,
    output logic               pairing_o,
    output logic               busy_o,
    input  logic               damaged_i,
    output logic               damaged_o,
    output issue_t             issue_o,
    output stream_t            stream_o
);
  localparam int unsigned Last = 32'(Banked);

  logic [WordBits+32'(Banked)-1:0] word;
  logic [Last:0] busy, wrong_word;

  for (genvar n = 0; n <= Last; n++) begin : g_twin
    logic fetch, ready, pairing;
    logic [$clog2(ProgramWords)-1:0] address;
    issue_t issue;
    stream_t stream;

    (* dont_touch = "yes" *)  // or synthesis would merge the two
    prime_sequencer #(
        .Lanes(Lanes),
        .ProgramWords(ProgramWords),
        .DrainCycles(DrainCycles),
        .Banked(Banked)
    ) u_sequencer (
        .*,
        .in_ready_o(ready),
        .pairing_o(pairing),
        .busy_o(busy[n]),
        .fetch_o(fetch),
        .address_o(address),
        .word_i(word),
        .damaged_o(wrong_word[n]),
        .issue_o(issue),
        .stream_o(stream)
    );
  end

  prime_program_memory #(
      .Words (ProgramWords),
      .Banked(Banked)
  ) u_program (
      .clk_i,
      .image_i,
      .read_i(g_twin[0].fetch),
      .address_i(g_twin[0].address),
      .word_o(word)
  );

  assign {in_ready_o, pairing_o} = {g_twin[0].ready, g_twin[0].pairing};
  assign {issue_o, stream_o} = {g_twin[0].issue, g_twin[0].stream};
  assign busy_o = busy != 0;

  logic [3:0] differences_q;
  logic cleared_q;  // of whatever the reset left

  always_ff @(posedge clk_i) begin
    differences_q <= {
      issue_o != g_twin[Last].issue,
      stream_o != g_twin[Last].stream,
      g_twin[0].fetch && g_twin[0].address != g_twin[Last].address,
      {busy[0], in_ready_o, pairing_o, g_twin[0].fetch}
          != {busy[Last], g_twin[Last].ready, g_twin[Last].pairing, g_twin[Last].fetch}
    };
    cleared_q <= !rst_i && (cleared_q || !busy_o);
    damaged_o <= Banked && !rst_i && cleared_q
        && (damaged_o || damaged_i || wrong_word != 0 || differences_q != 0);
  end
endmodule
