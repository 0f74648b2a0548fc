// Turns a serial line's messages into transfers of one word on a card's two ports.
//
// A transfer is far quicker than a message, so one waiting message is all the queue it needs. A new
// message ends a long read, whose host may have died.
module uart_bridge
  import uart_pkg::*;
#(
    parameter int unsigned ClockHz = 25_000_000
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic rx_i,
    output logic tx_o,
    output logic active_o,

    output logic [18:0] addr_o,
    output logic [31:0] wdata_o,

    // Bit 0 of each is for the registers' port, and bit 1 for the data window's. Every response is
    // accepted at once.
    output logic [1:0]       awvalid_o,
    input  logic [1:0]       awready_i,
    output logic [1:0]       wvalid_o,
    input  logic [1:0]       wready_i,
    input  logic [1:0]       bvalid_i,
    output logic [1:0]       arvalid_o,
    input  logic [1:0]       arready_i,
    input  logic [1:0]       rvalid_i,
    input  logic [1:0][31:0] rdata_i
);
  typedef enum logic [1:0] {
    Idle,
    Writing,
    Reading,
    Answering
  } state_t;

  state_t state_q;
  logic received, waiting_q, sent, line_free;
  logic [2:0] received_operation, waiting_operation_q, operation_q;
  logic [31:0] received_word, waiting_word_q, word_q;
  logic [16:0] words_left_q;

  uart_receiver #(
      .ClockHz(ClockHz)
  ) u_receiver (
      .clk_i,
      .rst_i,
      .line_i(rx_i),
      .valid_o(received),
      .operation_o(received_operation),
      .word_o(received_word)
  );

  uart_transmitter #(
      .ClockHz(ClockHz)
  ) u_transmitter (
      .clk_i,
      .rst_i,
      .valid_i(state_q == Answering),
      .ready_o(line_free),
      .operation_i(operation_q),
      .word_i(word_q),
      .line_o(tx_o)
  );

  assign sent = state_q == Answering && line_free;
  assign wdata_o = word_q;
  assign active_o = waiting_q || state_q != Idle || !line_free;

  always_ff @(posedge clk_i) begin
    awvalid_o <= awvalid_o & ~awready_i;
    wvalid_o  <= wvalid_o & ~wready_i;
    arvalid_o <= arvalid_o & ~arready_i;

    unique case (state_q)
      Idle: begin
        // Words may be parts of a key, so none stays behind.
        {operation_q, word_q} <= {waiting_operation_q, waiting_word_q};
        {waiting_q, waiting_word_q} <= '0;
        words_left_q <= waiting_operation_q == OpReadWords ? 17'(waiting_word_q) : 17'd1;
        if (waiting_q) begin
          case (waiting_operation_q)
            OpEcho: state_q <= Answering;
            OpSeek: addr_o <= 19'(waiting_word_q);
            OpReadRegister: begin
              state_q <= Reading;
              arvalid_o <= 2'b01;
            end
            OpReadWords: if (waiting_word_q != 0) begin
              state_q <= Reading;
              arvalid_o <= 2'b10;
            end
            OpWriteRegister: begin
              state_q <= Writing;
              awvalid_o <= 2'b01;
              wvalid_o <= 2'b01;
            end
            OpWriteWord: begin
              state_q <= Writing;
              awvalid_o <= 2'b10;
              wvalid_o <= 2'b10;
            end
            default: ;
          endcase
        end
      end
      Writing: begin
        if (bvalid_i != 0) state_q <= Idle;
        if (bvalid_i[1]) addr_o <= addr_o + 4;
      end
      Reading: begin
        if (rvalid_i != 0) begin
          state_q <= Answering;
          word_q <= rdata_i[rvalid_i[1]];
        end
        if (rvalid_i[1]) addr_o <= addr_o + 4;
      end
      Answering: begin
        if (sent) begin
          words_left_q <= words_left_q - 1;
          if (words_left_q == 1 || waiting_q) state_q <= Idle;
          else begin
            state_q <= Reading;
            arvalid_o <= 2'b10;
          end
        end
      end
    endcase

    if (received) begin
      {waiting_q, waiting_operation_q, waiting_word_q} <= {1'b1, received_operation, received_word};
    end
    if (rst_i) begin
      state_q <= Idle;
      {waiting_q, addr_o, awvalid_o, wvalid_o, arvalid_o} <= '0;
    end
  end
endmodule
