// One row for each lane, through which values enter the lanes, leave them and pass between them. It
// also drives the bus that the lanes write from: with a row, with a product, or else with zero.
module prime_buffer
  import prime_pkg::*;
#(
    parameter  int unsigned Lanes   = 8,
    parameter  int unsigned Bits    = 408,
    parameter  bit          HasProducts = 1'b1,
    localparam int unsigned RowBits = lane_bits(Lanes)
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  stream_t               stream_i,
    input  logic                  load_i,       // the row is on the bus three cycles later
    input  logic    [RowBits-1:0] load_row_i,
    input  logic                  store_i,
    input  logic    [RowBits-1:0] store_row_i,
    input  logic    [   Bits-1:0] stored_i,
    input  logic                  product_valid_i,
    input  logic    [   Bits-1:0] product_i,
    output logic    [   Bits-1:0] bus_o,
    output logic                  out_valid_o,
    output word_t                 out_data_o
);
  localparam int unsigned Words = pieces(Bits, WordBits);

  // verilator lint_off UNUSEDSIGNAL
  stream_t stream_q;  // cycle 0; fewer lanes need fewer bits of its row
  // verilator lint_on UNUSEDSIGNAL
  logic [2:1] read_q;  // each index is a cycle
  logic [2:1][RowBits-1:0] read_row_q;
  logic [3:1] send_q;
  word_index_t [3:1] send_word_q;
  word_t [Words-1:0] stored, row, bus_q;

  assign stored = (Words * WordBits)'(stored_i);

  for (genvar w = 0; w < Words; w++) begin : g_word
    (* ram_style = "distributed" *)
    word_t rows[2**RowBits];
    logic addressed;

    assign addressed = stream_q.word == w;
    assign row[w] = rows[read_row_q[2]];

    // A row's first word zeroes the others, so a short integer need not be padded.
    always_ff @(posedge clk_i) begin
      if (store_i || (stream_q.fill && (addressed || stream_q.word == 0))) begin
        rows[store_i?store_row_i : RowBits'(stream_q.row)] <=
            store_i ? stored[w] : addressed ? stream_q.data : '0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    stream_q <= stream_i;
    read_q <= {read_q[1], load_i || stream_q.send};
    read_row_q <= {read_row_q[1], load_i ? load_row_i : RowBits'(stream_q.row)};
    send_q <= {send_q[2:1], stream_q.send};
    send_word_q <= {send_word_q[2:1], stream_q.word};
    bus_q <= read_q[2] ? row : HasProducts && product_valid_i ? (Words * WordBits)'(product_i) : '0;
    out_valid_o <= send_q[3];
    out_data_o <= send_q[3] ? bus_q[send_word_q[3]] : '0;
    if (rst_i) begin
      stream_q.send <= 1'b0;
      send_q <= '0;
      out_valid_o <= 1'b0;
    end
  end

  assign bus_o = Bits'(bus_q);
endmodule
