from .core.layers import Layers as Layers
from .core.ownership_file import load as load
from .core.result import Border as Border
from .core.result import Junction as Junction
from .core.result import Ownership as Ownership
from .core.result import Source as Source
from .errors import BownershipError as BownershipError
from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .errors import ModelError as ModelError
from .errors import OutputError as OutputError
from .errors import UnusedLabelWarning as UnusedLabelWarning
from .models.base import Model as Model
from .models.loading import load_model as load_model
from .pipeline.evaluate import evaluate as evaluate
from .pipeline.export import export as export
from .pipeline.folder_run import FolderReport as FolderReport
from .pipeline.label import label as label
from .pipeline.label_folder import label_folder as label_folder
from .pipeline.save import save as save
from .pipeline.save import save_model as save_model
from .pipeline.segment import segment as segment
from .pipeline.segment_files import segment_folder as segment_folder
from .pipeline.train import train as train

__version__: str
