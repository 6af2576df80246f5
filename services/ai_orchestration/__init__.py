"""The ledger of AI runs, and the only holder of model clients."""
