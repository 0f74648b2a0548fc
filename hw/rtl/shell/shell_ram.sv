// A block RAM with its output register: one write port, with an enable for each lane, and one read
// port whose two stages move together.
module shell_ram #(
    parameter int unsigned AddrBits = 11,
    parameter int unsigned Lanes = 1,
    parameter int unsigned LaneBits = 32
) (
    input  logic                      clk_i,
    input  logic [         Lanes-1:0] write_i,
    input  logic [      AddrBits-1:0] write_addr_i,
    input  logic [Lanes*LaneBits-1:0] write_data_i,
    input  logic                      advance_i,
    input  logic [      AddrBits-1:0] read_addr_i,
    output logic [Lanes*LaneBits-1:0] read_data_o    // Two advances after its address.
);
  // No user relies on what a read gives while the same row is being written. On UltraScale+ the
  // engines need the block RAMs, so the shell takes the UltraRAMs.
`ifdef ULTRA_RAM
  (* ram_style = "ultra" *)
`else
  (* no_rw_check *)
`endif
  logic [Lanes*LaneBits-1:0] rows[2**AddrBits];
  logic [Lanes*LaneBits-1:0] row_q;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      read_data_o <= row_q;
      row_q <= rows[read_addr_i];
    end
    for (int lane = 0; lane < Lanes; lane++) begin
      if (write_i[lane]) begin
        rows[write_addr_i][LaneBits*lane+:LaneBits] <= write_data_i[LaneBits*lane+:LaneBits];
      end
    end
  end
endmodule
