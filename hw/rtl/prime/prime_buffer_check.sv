// A second buffer, for the residues of the first one's rows, which runs WordResidueLatency cycles
// behind it. A row that is sent is compared with its residue, so it must fit the words that are sent.
module prime_buffer_check
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Lanes = 16,
    parameter int unsigned Width = 400
) (
    input  logic     clk_i,
    input  logic     rst_i,
    input  stream_t  stream_i,      // down to sent_i, these are as the first buffer has them
    input  logic     load_i,
    input  lane_t    load_row_i,
    input  logic     sent_valid_i,
    input  word_t    sent_i,
    input  logic     store_i,       // from here on, they are WordResidueLatency cycles later
    input  lane_t    store_row_i,
    input  residue_t stored_i,
    output residue_t bus_o,
    output logic     damaged_o
);
  logic fill, send, load, continues, expected_valid;
  lane_t row, load_row;
  word_index_t word;
  residue_t filled, sent;
  // verilator lint_off UNUSEDSIGNAL
  word_t expected;  // a residue is narrower
  // verilator lint_on UNUSEDSIGNAL

  prime_delay #(
      .Bits  (3 + 2 * $bits(lane_t) + $bits(word_index_t)),
      .Cycles(WordResidueLatency)
  ) u_control (
      .clk_i,
      .data_i({stream_i.fill, stream_i.send, stream_i.row, stream_i.word, load_i, load_row_i}),
      .data_o({fill, send, row, word, load, load_row})
  );

  prime_word_residue #(
      .Width(Width)
  ) u_filled (
      .clk_i,
      .valid_i(stream_i.fill),
      .index_i(stream_i.word),
      .word_i(stream_i.data),
      .residue_o(filled)
  );

  prime_buffer #(
      .Lanes(Lanes),
      .Bits(DigitBits),
      .HasProducts(1'b0)
  ) u_residues (
      .clk_i,
      .rst_i,
      .stream_i(stream_t'{fill: fill, send: send, row: row, word: '0, data: word_t'(filled)}),
      .load_i(load),
      .load_row_i(load_row),
      .store_i,
      .store_row_i,
      .stored_i,
      .product_valid_i(1'b0),
      .product_i('0),
      .bus_o,
      .out_valid_o(expected_valid),
      .out_data_o(expected)
  );

  // A buffer takes as long to send a word as a word's residue takes, so `send` comes with the word.
  prime_word_residue #(
      .Width(Width)
  ) u_sent (
      .clk_i,
      .valid_i(send),
      .index_i(word),
      .word_i(sent_i),
      .residue_o(sent)
  );

  prime_delay #(
      .Bits  (1),
      .Cycles(WordResidueLatency - 1)
  ) u_continues (
      .clk_i,
      .data_i(send && word != 0),
      .data_o(continues)
  );

  always_ff @(posedge clk_i) begin
    damaged_o <= send != sent_valid_i
        || (expected_valid && !continues && differ(sent, residue_t'(expected)));
  end
endmodule
