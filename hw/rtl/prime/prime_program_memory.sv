// The program. A word that is asked for in one slot is there in the next, and stays.
module prime_program_memory
  import prime_pkg::*;
#(
    parameter  int unsigned Words       = 8192,
    parameter  bit          Banked      = 1'b0,  // a slot has two cycles, and a word a parity bit
    localparam int unsigned AddressBits = $clog2(Words),
    localparam int unsigned Bits        = WordBits + 32'(Banked)
) (
    input  logic                          clk_i,
    input  image_word_t                   image_i,
    input  logic                          read_i,
    input  logic        [AddressBits-1:0] address_i,
    output logic        [       Bits-1:0] word_o
);
  // The spare cycle gives each part an output register, ahead of the choice between them. An
  // UltraRAM is 4,096 words deep.
  localparam int unsigned PartWords = Banked && Words > 4096 ? 4096 : Words;
  localparam int unsigned PartBits = $clog2(PartWords);
  localparam int unsigned Parts = Words / PartWords;

  logic [Bits-1:0] words[Parts];

  for (genvar i = 0; i < Parts; i++) begin : g_part
    (* ram_style = Banked ? "ultra" : "block", no_rw_check *)
    logic [Bits-1:0] memory[PartWords];
    logic [Bits-1:0] read_q;

    always_ff @(posedge clk_i) begin
      if (image_i.valid && image_i.address >> PartBits == i) begin
        memory[image_i.address[PartBits-1:0]] <= Bits'({^image_i.data, image_i.data});
      end
      if (read_i) read_q <= memory[address_i[PartBits-1:0]];
    end

    if (Banked) begin : g_registered
      always_ff @(posedge clk_i) words[i] <= read_q;
    end else begin : g_direct
      assign words[i] = read_q;
    end
  end

  if (Parts > 1) begin : g_choice
    logic [AddressBits-PartBits-1:0] part, part_q;
    logic parity_q;  // of the part's number: if it is wrong, the word's is made wrong too

    assign part = address_i[AddressBits-1:PartBits];
    always_ff @(posedge clk_i) if (read_i) {parity_q, part_q} <= {^part, part};
    assign word_o = words[part_q] ^ Bits'({^{parity_q, part_q}, word_t'(0)});
  end else begin : g_whole
    assign word_o = words[0];
  end
endmodule
