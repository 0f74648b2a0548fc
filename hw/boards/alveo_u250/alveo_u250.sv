// The top level for an Alveo U250: AMD's XDMA core, at PCIe Gen3 x16 and 250 MHz, in front of a card.
// It is linted, but has never been through Vivado or run on a board.
module alveo_u250 (
    input  logic        pcie_refclk_p_i,
    input  logic        pcie_refclk_n_i,
    input  logic        pcie_rst_ni,
    input  logic [15:0] pcie_rx_p_i,
    input  logic [15:0] pcie_rx_n_i,
    output logic [15:0] pcie_tx_p_o,
    output logic [15:0] pcie_tx_n_o
);
  localparam logic [1:0] Okay = 2'b00;

  logic refclk, refclk_gt, clk, engine_clk, rst_n, rst_q, active;

  logic axil_awvalid, axil_awready, axil_wvalid, axil_wready, axil_bvalid, axil_bready;
  logic axil_arvalid, axil_arready, axil_rvalid, axil_rready;
  logic [3:0] axil_wstrb;
  logic [31:0] axil_awaddr, axil_wdata, axil_araddr, axil_rdata;

  logic axi_awvalid, axi_awready, axi_wvalid, axi_wready, axi_bvalid;
  logic axi_bready, axi_arvalid, axi_arready, axi_rvalid, axi_rready, axi_rlast;
  logic [2:0] axi_awsize, axi_arsize;
  logic [3:0] axi_awid, axi_arid;
  logic [7:0] axi_awlen, axi_arlen;
  logic [15:0] axi_bid, axi_rid;
  logic [63:0] axi_awaddr, axi_wstrb, axi_araddr;
  logic [511:0] axi_wdata, axi_rdata;

  logic ring_awvalid, ring_wvalid;
  logic [63:0] ring_awaddr;
  logic [511:0] ring_wdata;

  IBUFDS_GTE4 #(
      .REFCLK_HROW_CK_SEL(2'b00)
  ) u_refclk (
      .I(pcie_refclk_p_i),
      .IB(pcie_refclk_n_i),
      .CEB(1'b0),
      .O(refclk_gt),
      .ODIV2(refclk)
  );

  // build.tcl creates this core. The outputs that the card has no use for are left open.
  xdma_0 u_xdma (
      .sys_clk(refclk),
      .sys_clk_gt(refclk_gt),
      .sys_rst_n(pcie_rst_ni),
      .pci_exp_rxp(pcie_rx_p_i),
      .pci_exp_rxn(pcie_rx_n_i),
      .pci_exp_txp(pcie_tx_p_o),
      .pci_exp_txn(pcie_tx_n_o),
      .axi_aclk(clk),
      .axi_aresetn(rst_n),
      .usr_irq_req(1'b0),
      .m_axil_awvalid(axil_awvalid),
      .m_axil_awready(axil_awready),
      .m_axil_awaddr(axil_awaddr),
      .m_axil_wvalid(axil_wvalid),
      .m_axil_wready(axil_wready),
      .m_axil_wdata(axil_wdata),
      .m_axil_wstrb(axil_wstrb),
      .m_axil_bvalid(axil_bvalid),
      .m_axil_bready(axil_bready),
      .m_axil_arvalid(axil_arvalid),
      .m_axil_arready(axil_arready),
      .m_axil_araddr(axil_araddr),
      .m_axil_rvalid(axil_rvalid),
      .m_axil_rready(axil_rready),
      .m_axil_rdata(axil_rdata),
      .m_axil_bresp(Okay),
      .m_axil_rresp(Okay),
      .m_axi_awvalid(axi_awvalid),
      .m_axi_awready(axi_awready),
      .m_axi_awid(axi_awid),
      .m_axi_awaddr(axi_awaddr),
      .m_axi_awlen(axi_awlen),
      .m_axi_awsize(axi_awsize),
      .m_axi_wvalid(axi_wvalid),
      .m_axi_wready(axi_wready),
      .m_axi_wdata(axi_wdata),
      .m_axi_wstrb(axi_wstrb),
      .m_axi_bvalid(axi_bvalid),
      .m_axi_bready(axi_bready),
      .m_axi_bid(axi_bid[3:0]),
      .m_axi_arvalid(axi_arvalid),
      .m_axi_arready(axi_arready),
      .m_axi_arid(axi_arid),
      .m_axi_araddr(axi_araddr),
      .m_axi_arlen(axi_arlen),
      .m_axi_arsize(axi_arsize),
      .m_axi_rvalid(axi_rvalid),
      .m_axi_rready(axi_rready),
      .m_axi_rid(axi_rid[3:0]),
      .m_axi_rdata(axi_rdata),
      .m_axi_rlast(axi_rlast),
      .m_axi_bresp(Okay),
      .m_axi_rresp(Okay)
  );

  always_ff @(posedge clk) rst_q <= !rst_n;

  engine_clock #(
      .ReferenceMhz(250)
  ) u_engine_clock (
      .reference_i(clk),
      .rst_i(rst_q),
      .clk_o(engine_clk)
  );

  logic [15:0] temperature;

  thermometer u_thermometer (
      .clk_i (clk),
      .code_o(temperature)
  );

  card u_card (
      .clk_i(clk),
      .rst_i(rst_q),
      .clear_i(1'b0),
      .engine_clk_i(engine_clk),
      .emulated_i(1'b0),
      .sensors_i(shell_pkg::sensors_t'{temperature: temperature, default: '0}),
      .active_o(active),
      .axil_awvalid_i(axil_awvalid),
      .axil_awready_o(axil_awready),
      .axil_awaddr_i(axil_awaddr[11:0]),
      .axil_wvalid_i(axil_wvalid),
      .axil_wready_o(axil_wready),
      .axil_wdata_i(axil_wdata),
      .axil_wstrb_i(axil_wstrb),
      .axil_bvalid_o(axil_bvalid),
      .axil_bready_i(axil_bready),
      .axil_arvalid_i(axil_arvalid),
      .axil_arready_o(axil_arready),
      .axil_araddr_i(axil_araddr[11:0]),
      .axil_rvalid_o(axil_rvalid),
      .axil_rready_i(axil_rready),
      .axil_rdata_o(axil_rdata),
      .axi_awvalid_i(axi_awvalid),
      .axi_awready_o(axi_awready),
      .axi_awid_i(16'(axi_awid)),
      .axi_awaddr_i(axi_awaddr[18:0]),
      .axi_awlen_i(axi_awlen),
      .axi_awsize_i(axi_awsize),
      .axi_wvalid_i(axi_wvalid),
      .axi_wready_o(axi_wready),
      .axi_wdata_i(axi_wdata),
      .axi_wstrb_i(axi_wstrb),
      .axi_bvalid_o(axi_bvalid),
      .axi_bready_i(axi_bready),
      .axi_bid_o(axi_bid),
      .axi_arvalid_i(axi_arvalid),
      .axi_arready_o(axi_arready),
      .axi_arid_i(16'(axi_arid)),
      .axi_araddr_i(axi_araddr[18:0]),
      .axi_arlen_i(axi_arlen),
      .axi_arsize_i(axi_arsize),
      .axi_rvalid_o(axi_rvalid),
      .axi_rready_i(axi_rready),
      .axi_rid_o(axi_rid),
      .axi_rdata_o(axi_rdata),
      .axi_rlast_o(axi_rlast),
      // XDMA fetches the replies, so the card never writes to the host.
      .ring_awvalid_o(ring_awvalid),
      .ring_awready_i(1'b0),
      .ring_awaddr_o(ring_awaddr),
      .ring_wvalid_o(ring_wvalid),
      .ring_wready_i(1'b0),
      .ring_wdata_o(ring_wdata),
      .ring_bvalid_i(1'b0),
      .ring_bresp_i(Okay)
  );

  logic unused;
  assign unused = ^{
    active,
    ring_awvalid,
    ring_awaddr,
    ring_wvalid,
    ring_wdata,
    axil_awaddr[31:12],
    axil_araddr[31:12],
    axi_awaddr[63:19],
    axi_araddr[63:19],
    axi_bid[15:4],
    axi_rid[15:4]
  };
endmodule
