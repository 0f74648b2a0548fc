// An AXI4-Lite subordinate over a register file whose reads take two cycles.
module shell_axil (
    input logic clk_i,
    input logic rst_i,

    input  logic        axil_awvalid_i,
    output logic        axil_awready_o,
    input  logic [11:0] axil_awaddr_i,
    input  logic        axil_wvalid_i,
    output logic        axil_wready_o,
    input  logic [31:0] axil_wdata_i,
    input  logic [ 3:0] axil_wstrb_i,
    output logic        axil_bvalid_o,
    input  logic        axil_bready_i,
    input  logic        axil_arvalid_i,
    output logic        axil_arready_o,
    input  logic [11:0] axil_araddr_i,
    output logic        axil_rvalid_o,
    input  logic        axil_rready_i,
    output logic [31:0] axil_rdata_o,

    output logic        write_o,
    output logic [11:0] write_addr_o,
    output logic [31:0] write_data_o,
    output logic [11:0] read_addr_o,
    input  logic [31:0] read_data_i    // One cycle after read_addr_o.
);
  logic take_write_q;
  logic [1:0] writing_q;  // A write is answered once a read would see its effect.
  logic [1:0] reading_q;

  // A write's address and data are taken together, once both are offered. Nothing is taken during
  // a reset, so a request waits for its end and is answered then.
  assign axil_awready_o = take_write_q && !rst_i;
  assign axil_wready_o  = take_write_q && !rst_i;
  assign axil_arready_o = reading_q == '0 && !axil_rvalid_o && !rst_i;

  always_ff @(posedge clk_i) begin
    take_write_q <= axil_awvalid_i && axil_wvalid_i && !take_write_q && writing_q == '0 &&
        !axil_bvalid_o;
    writing_q <= {writing_q[0], take_write_q};
    write_o <= take_write_q && axil_wstrb_i == '1;
    if (take_write_q) begin
      write_addr_o <= axil_awaddr_i;
      write_data_o <= axil_wdata_i;
    end
    axil_bvalid_o <= writing_q[1] || (axil_bvalid_o && !axil_bready_i);

    reading_q <= {reading_q[0], axil_arvalid_i && axil_arready_o};
    if (axil_arready_o) read_addr_o <= axil_araddr_i & ~12'd3;
    if (reading_q[1]) axil_rdata_o <= read_data_i;
    axil_rvalid_o <= reading_q[1] || (axil_rvalid_o && !axil_rready_i);

    if (rst_i) begin
      take_write_q <= 1'b0;
      writing_q <= '0;
      write_o <= 1'b0;
      axil_bvalid_o <= 1'b0;
      reading_q <= '0;
      axil_rvalid_o <= 1'b0;
    end
  end

`ifdef FORMAL
  `include "shell_axil.svh"
`endif
endmodule
