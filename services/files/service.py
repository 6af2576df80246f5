from services.files.scanning import AWAITING_SCAN, cleared_path, diagnose_scanner
from services.files.storage import missing_files, path_of, store

__all__ = ["AWAITING_SCAN", "cleared_path", "diagnose_scanner", "missing_files", "path_of", "store"]
