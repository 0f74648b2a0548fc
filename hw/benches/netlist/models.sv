// Yosys has simulation models of every cell that it maps to but these: the UltraScale+ DSP and
// block RAMs. They cover only the modes that its mapping uses, and test_netlists.py refuses others.

module dsp_model (
    input  logic [29:0] A,
    input  logic [17:0] B,
    output logic [47:0] P
);
  assign P = 48'(signed'(A[26:0])) * 48'(signed'(B));
endmodule

// A port has Bytes bytes, each with a parity bit. One that is set twice as wide takes the other
// port's pins as its high half. Addresses count bits. A read gives what was there before a write.
module block_ram_model #(
    parameter int Bytes = 4,
    parameter int READ_WIDTH_A = 0,
    parameter int READ_WIDTH_B = 0,
    parameter int WRITE_WIDTH_A = 0,
    parameter int WRITE_WIDTH_B = 0,
    localparam int Bits = 8 * Bytes,
    localparam int AddressBits = $clog2(Bits * 1024)
) (
    input  logic                   CLKARDCLK,
    input  logic                   CLKBWRCLK,
    input  logic                   ENARDEN,
    input  logic                   ENBWREN,
    input  logic                   RSTRAMARSTRAM,
    input  logic                   RSTRAMB,
    input  logic [AddressBits-1:0] ADDRARDADDR,
    input  logic [AddressBits-1:0] ADDRBWRADDR,
    input  logic [      Bytes-1:0] WEA,
    input  logic [    2*Bytes-1:0] WEBWE,
    input  logic [       Bits-1:0] DINADIN,
    input  logic [       Bits-1:0] DINBDIN,
    input  logic [      Bytes-1:0] DINPADINP,
    input  logic [      Bytes-1:0] DINPBDINP,
    output logic [       Bits-1:0] DOUTADOUT,
    output logic [       Bits-1:0] DOUTBDOUT,
    output logic [      Bytes-1:0] DOUTPADOUTP,
    output logic [      Bytes-1:0] DOUTPBDOUTP
);
  typedef struct packed {
    logic [2*Bytes-1:0] parity;
    logic [2*Bits-1:0]  data;
  } row_t;

  row_t rows[512], a_q, b_q;

  function automatic int data_bits(int width);
    return width - width / 9;
  endfunction

  function automatic int column(int width, int address);
    return address % (2 * Bits) / data_bits(width) * data_bits(width);
  endfunction

  function automatic row_t read(int width, int address);
    row_t row = rows[address/(2*Bits)];
    return '{row.parity >> column(width, address) / 8, row.data >> column(width, address)};
  endfunction

  function automatic row_t written(int width, int address, logic [2*Bytes-1:0] enable, row_t word);
    row_t row = rows[address/(2*Bits)];
    for (int i = 0; i < data_bits(width); i++) begin
      if (enable[i/8]) row.data[column(width, address)+i] = word.data[i];
      if (enable[i/8] && width >= 9) row.parity[(column(width, address)+i)/8] = word.parity[i/8];
    end
    return row;
  endfunction

  row_t a_in, b_in;

  assign a_in = '{{DINPBDINP, DINPADINP}, {DINBDIN, DINADIN}};
  assign b_in = WRITE_WIDTH_B > 9 * Bytes ? a_in : '{DINPBDINP, DINBDIN};

  always @(posedge CLKARDCLK) begin
    if (ENARDEN && READ_WIDTH_A != 0) a_q <= RSTRAMARSTRAM ? '0 : read(READ_WIDTH_A, ADDRARDADDR);
    if (ENARDEN && WRITE_WIDTH_A != 0 && WEA != 0) begin
      rows[ADDRARDADDR/(2*Bits)] <= written(WRITE_WIDTH_A, ADDRARDADDR, WEA, a_in);
    end
  end

  always @(posedge CLKBWRCLK) begin
    if (ENBWREN && READ_WIDTH_B != 0) b_q <= RSTRAMB ? '0 : read(READ_WIDTH_B, ADDRBWRADDR);
    if (ENBWREN && WRITE_WIDTH_B != 0 && WEBWE != 0) begin
      rows[ADDRBWRADDR/(2*Bits)] <= written(WRITE_WIDTH_B, ADDRBWRADDR, WEBWE, b_in);
    end
  end

  assign {DOUTPADOUTP, DOUTADOUT} = {a_q.parity[Bytes-1:0], a_q.data[Bits-1:0]};
  assign {DOUTPBDOUTP, DOUTBDOUT} = READ_WIDTH_A > 9 * Bytes ?
      {a_q.parity[Bytes+:Bytes], a_q.data[Bits+:Bits]} : {b_q.parity[Bytes-1:0], b_q.data[Bits-1:0]};
endmodule
