"""Opening tables."""

from job import Job, Peer


def polars_reader(shape):
    import polars

    return lambda: {"shape": polars.read_csv(shape.csv).shape}


def pandas_reader(shape):
    import pandas

    return lambda: {"shape": pandas.read_csv(shape.csv).shape}


def workbook(shape):
    """The shape as an .xlsx file, which is made when first needed."""
    import pandas

    path = shape.csv.with_suffix(".xlsx")
    if not path.exists():
        partial = path.with_suffix(".partial.xlsx")
        pandas.read_csv(shape.csv).to_excel(partial, index=False)
        partial.rename(path)
    return path


def excel_reader(shape):
    import pandas

    path = workbook(shape)
    return lambda: {"shape": pandas.read_excel(path).shape}


def array(shape):
    """The shape in single precision, as embeddings are kept."""
    import numpy

    path = shape.csv.with_suffix(".float32.npy")
    if not path.exists():
        partial = path.with_suffix(".partial.npy")
        numpy.save(partial, shape.values.astype("float32"))
        partial.rename(path)
    return path


def numpy_reader(shape):
    import numpy

    path = array(shape)
    return lambda: {"shape": numpy.load(path).shape}


def parquet(shape):
    """The same as one column of lists, written by pyarrow as pandas has it do."""
    import numpy
    import pandas

    path = shape.csv.with_suffix(".parquet")
    if not path.exists():
        partial = path.with_suffix(".partial")
        pandas.DataFrame({"x": list(numpy.load(array(shape)))}).to_parquet(partial)
        partial.rename(path)
    return path


def parquet_reader(shape):
    import polars

    path = parquet(shape)

    def read():
        lists = polars.read_parquet(path)["x"]
        return {"shape": (len(lists), len(lists[0]))}

    return read


def same_shape(ours, theirs, shape):
    numeric = ours["types"].count("number")
    return (ours["rows"], numeric) == tuple(theirs["shape"]), f"{numeric:,} numeric columns"


POLARS = Peer("polars", polars_reader)
PARQUET = Peer("polars", parquet_reader)
NUMPY = Peer("NumPy", numpy_reader)
PANDAS = Peer("pandas", pandas_reader)

# The memory limits are three times the table's eight bytes a cell.
JOBS = [
    Job("open", "million", None, POLARS, 0.6, same_shape, most_megabytes=240),
    Job("open (pandas)", "million", None, PANDAS, 2.5, same_shape),
    Job("open", "pixels", None, POLARS, 0.6, same_shape, most_megabytes=1317),
    Job("open", "wide", None, POLARS, 0.6, same_shape, most_megabytes=96),
    Job("open .xlsx", "scores", None, Peer("pandas", excel_reader), 5, same_shape, file=workbook),
    Job("open .npy", "embeddings", None, NUMPY, 0.5, same_shape, most_megabytes=1843, file=array),
    Job("open Parquet", "embeddings", None, PARQUET, 0.7, same_shape, most_megabytes=1843, file=parquet),
]
