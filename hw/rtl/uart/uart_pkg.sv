// Generated from hw/spec/uart.toml by `python -m toolchain.generate`. Do not edit.
package uart_pkg;
  // verilator lint_off UNUSEDPARAM
  // Bits a second, with 8 data bits, no parity and one stop bit.
  localparam logic [31:0] Baud = 32'h2dc6c0;
  // A message carries an operation and a 32-bit word.
  localparam int unsigned MessageBytes = 5;
  // Answers with the word.
  localparam logic [2:0] OpEcho = 3'h0;
  // The word is the offset for the operations that follow.
  localparam logic [2:0] OpSeek = 3'h1;
  // Answers with the register at the offset.
  localparam logic [2:0] OpReadRegister = 3'h2;
  // Writes the word to the register at the offset.
  localparam logic [2:0] OpWriteRegister = 3'h3;
  // Answers with that many words of the data window, from the offset on.
  localparam logic [2:0] OpReadWords = 3'h4;
  // Writes the word to the data window, and adds 4 to the offset.
  localparam logic [2:0] OpWriteWord = 3'h5;
  // verilator lint_on UNUSEDPARAM
endpackage
