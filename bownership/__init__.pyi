from .core.layers import Layers as Layers
from .core.ownership_file import load as load
from .core.ownership_file import save as save
from .core.result import Border as Border
from .core.result import Junction as Junction
from .core.result import Ownership as Ownership
from .core.result import Source as Source
from .errors import BownershipError as BownershipError
from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .errors import ModelError as ModelError
from .errors import OutputError as OutputError
from .models.base import Model as Model
from .models.loading import load_model as load_model
from .models.loading import save_model as save_model
from .pipeline.evaluate import evaluate as evaluate
from .pipeline.export import export as export
from .pipeline.folders import Report as Report
from .pipeline.folders import label_folder as label_folder
from .pipeline.folders import segment_folder as segment_folder
from .pipeline.label import label as label
from .pipeline.segment import segment as segment
from .pipeline.train import train as train

__version__: str
