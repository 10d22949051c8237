"""Reading a folder of pictures in one step."""

from studio.intake.folders import list_images
from studio.intake.pictures import read_picture


def read_pictures(folder, at_least=1, at_most=60):
    listing = list_images(folder, noun="picture", at_least=at_least, at_most=at_most)
    return [read_picture(file) for file in listing.images]
