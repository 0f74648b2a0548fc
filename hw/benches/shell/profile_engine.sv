// Stands in for an engine in the shell's benches and in `make bench-link`. It is in no card.
//
// It reads `command_i` words, of which the first two tell it what to do. Then it waits, and replies
// with words that depend on all that it has read, its program included.
module profile_engine (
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
    output logic        damaged_o,
    output logic        busy_o
);
  struct packed {
    logic damaged;
    logic stutters;  // It takes and gives words in some cycles only.
    logic [13:0] pairs;
    logic [15:0] words;  // Of the reply.
  } orders_q;
  logic [31:0] wait_q;  // The second word: cycles between the payload and the reply.
  logic [31:0] program_q, sum_q;
  logic [15:0] wanted_q, taken_q, noise_q;
  logic continues_q, moves, read_all;

  assign moves = !orders_q.stutters || noise_q[0];
  assign read_all = busy_o && taken_q == wanted_q;
  assign in_ready_o = busy_o && !read_all && moves;
  assign pairing_o = read_all && orders_q.pairs != '0;
  assign out_valid_o = read_all && wait_q == '0 && orders_q.words != '0 && moves;
  assign out_data_o = sum_q;
  assign damaged_o = read_all && orders_q.damaged;

  always_ff @(posedge clk_i) begin
    if (program_we_i) program_q <= program_q + (program_data_i ^ 32'(program_addr_i));
    if (busy_o) begin
      noise_q <= {noise_q[14:0], ^(noise_q & 16'hb400)};
      if (in_valid_i && in_ready_o) begin
        if (taken_q == 16'd0) orders_q <= in_data_i;
        if (taken_q == 16'd1) wait_q <= in_data_i;
        taken_q <= taken_q + 1'b1;
        sum_q   <= {sum_q[30:0], sum_q[31]} ^ in_data_i;
      end
      if (pairing_o) orders_q.pairs <= orders_q.pairs - 1'b1;
      if (read_all && wait_q != '0) wait_q <= wait_q - 1'b1;
      if (out_valid_o) {orders_q.words, sum_q} <= {orders_q.words - 1'b1, sum_q + 32'h9e3779b9};
      if (read_all && wait_q == '0 && orders_q[29:0] == '0) busy_o <= 1'b0;
    end else if (start_i) begin
      {busy_o, wanted_q, continues_q} <= {1'b1, command_i, continues_i};
      {taken_q, orders_q, wait_q} <= '0;
      if (!continues_q) sum_q <= program_q;
    end
    if (rst_i) {busy_o, continues_q, program_q, noise_q} <= 50'd1;
  end
endmodule
