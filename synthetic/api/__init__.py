from synthetic.api import generations, stress

urlpatterns = [*generations.urlpatterns, *stress.urlpatterns]
